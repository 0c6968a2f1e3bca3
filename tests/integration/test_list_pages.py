"""The long lists of the site, the API and the admin."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from problems.models import Problem, Tag
from tests.factories.submissions import insert_submission

EXPECTED_QUERY_COUNTS = {
    "/problems/": 7,
    "/problems/?keyword=sums&difficulty=medium": 7,
    "/submissions/": 5,
    "/submissions/?verdict=AC&problem_id=U1": 6,
    "/ranking/": 5,
    "/problems/U1/fastest/": 7,
    "/api/v1/problems?type=U": 7,
    "/api/v1/submissions": 6,
    "/api/v1/tags": 4,
    "/admin/problems/problem/": 5,
    "/admin/judging/submission/": 5,
    "/admin/judging/submission/?q=admin&verdict=AC": 6,
    "/admin/accounts/user/": 6,
}
SETTER_LIST_PATHS = [
    *("/problems/", "/submissions/", "/ranking/", "/problems/U1/fastest/"),
    *("/api/v1/problems?type=U", "/api/v1/submissions", "/api/v1/tags"),
    *("/admin/problems/problem/", "/admin/judging/submission/"),
]
PROBLEM_ROW = re.compile(
    r'<td class="narrow-column">(?:<span[^>]*title="(\w+)")?.*?class="id">(\w+)', re.S
)


def create_problem(owner, title="Sums", visibility="public", **fields):
    return Problem.objects.create(title=title, owner=owner, visibility=visibility, **fields)


def get_with_query_count(client, path):
    with CaptureQueriesContext(connection) as queries:
        response = client.get(path)
    assert response.status_code == 200
    return response, len(queries)


def test_lists_make_expected_queries_and_escape_text(make_client, admin, setter, make_user):
    problem = create_problem(setter, "Sums <i>")
    for user in (admin, make_user("<i>one"), make_user("<i>other")):
        insert_submission(user, problem, "AC")
        insert_submission(admin, create_problem(user, "Sums <i>", "private"), "WA")
    problem.tags.add(Tag.objects.create(name="<i>tag"))
    client, query_counts = make_client(admin), {}
    for path in EXPECTED_QUERY_COUNTS:
        response, query_counts[path] = get_with_query_count(client, path)
        if not path.startswith("/api/"):
            assert "&lt;i&gt;" in response.text
            assert "<i>" not in response.text
    assert query_counts == EXPECTED_QUERY_COUNTS
    for path in ("/ranking/", "/problems/U1/fastest/"):
        assert f'<a href="{user.get_absolute_url()}">&lt;i&gt;other</a>' in client.get(path).text


def test_lists_make_same_queries_at_any_length(make_client, setter, make_user, make_problem):
    client, first_problem = make_client(setter), make_problem()

    def add_rows_and_count_queries(usernames):
        for username in usernames:
            problem = make_problem()
            problem.tags.set(Tag.objects.all())
            insert_submission(setter, problem, "AC")
            insert_submission(make_user(username), first_problem, "AC")
        return {path: get_with_query_count(client, path)[1] for path in SETTER_LIST_PATHS}

    query_counts = add_rows_and_count_queries("a")
    assert add_rows_and_count_queries("bcd") == query_counts
    assert max(query_counts.values()) <= 10


def test_problem_list_shows_progress_and_applies_filters(make_client, student, setter):
    solved = create_problem(setter, "Two sums", difficulty="easy")
    attempted = create_problem(setter, "Three <b>sums</b>")
    beginner_tag = Tag.objects.get(name="Beginner")
    create_problem(setter, "Trees").tags.add(beginner_tag)
    create_problem(setter, "Unpublished sums", "private")
    insert_submission(student, solved, "AC")
    insert_submission(student, attempted, "WA")

    def fetch_rows(**query):
        text = make_client(student).get("/problems/", query).text
        assert "<b>sums" not in text
        return [(display_id, status) for status, display_id in PROBLEM_ROW.findall(text)]

    assert fetch_rows() == [("U1", "Solved"), ("U2", "Attempted"), ("U3", "")]
    assert fetch_rows(keyword="SUMS two") == fetch_rows(difficulty="easy") == [("U1", "Solved")]
    for query in ({"keyword": "u3"}, {"keyword": "3"}, {"tag": beginner_tag.pk}):
        assert fetch_rows(**query) == [("U3", "")]
    assert fetch_rows(keyword="U4") == []
    assert fetch_rows(tag="9" * 40, page="x") == fetch_rows()
