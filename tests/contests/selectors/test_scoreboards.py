import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from contests.services.activities import release_results
from contests.services.deadlines import process_all_deadlines
from judging.models import Solve
from tests.factories.contests import (
    HOUR,
    create_judged_submission,
    finish_with_verdict,
    get_scoreboard,
    get_standings,
    join_activity,
    submit_code,
)
from tests.support.pages import build_url, get_html, post_and_get_messages


def test_freeze_hides_later_results_everywhere_until_release(
    make_contest, make_problem, make_client, student, classmate, setter, advance_time
):
    problem = make_problem()
    contest = make_contest(problem, freeze_at=timezone.now() + HOUR)
    for user in (student, classmate):
        join_activity(contest, user)
    create_judged_submission(student, problem, contest, "WA")
    advance_time(hours=1)
    submissions = [submit_code(student, problem, contest) for _ in range(4)]
    rival_client = make_client(classmate)
    paths = [
        *(
            build_url("activity-scoreboard", contest),
            build_url("activity-detail", contest),
            f"/api/v1/contests/{contest.uuid}/scoreboard",
        ),
        *("/problems/", "/ranking/", f"/problems/{problem.display_id}/fastest/"),
        *(
            f"/api/v1/submissions/{submission.uuid}{suffix}"
            for submission in submissions
            for suffix in ("", "/status")
        ),
    ]

    def get_pages():
        return [re.sub(r'token" value="\w+', "", get_html(rival_client, path)) for path in paths]

    pages_before = get_pages()
    for submission, verdict in zip(submissions, ("CE", "AC", "WA", "IE"), strict=True):
        finish_with_verdict(submission.current_judgement, verdict)
    assert get_pages() == pages_before
    assert get_scoreboard(rival_client, contest)[0]["problems"]["A"] == {
        **{"points": 0, "tries": 1, "pending": 4, "solved_ms": None, "is_first": False}
    }
    assert get_standings(make_client(setter), contest)[0] == (1, "student", 1, 80)
    advance_time(hours=1)
    process_all_deadlines()
    assert get_standings(rival_client, contest)[0] == (1, "student", 0, 0)
    assert not Solve.objects.exists()
    release_results(contest, author=setter)
    assert get_standings(rival_client, contest)[0] == (1, "student", 1, 80)
    assert "student" in get_html(rival_client, "/ranking/")


@pytest.fixture
def add_participants(make_user, problem):
    def add_one_rejected_and_two_accepted(contest, username_prefix):
        for index, verdict in enumerate(["WA", "AC", "AC"]):
            user = make_user(f"{username_prefix}{index}")
            join_activity(contest, user)
            create_judged_submission(user, problem, contest, verdict)

    return add_one_rejected_and_two_accepted


def test_scoreboard_query_count_is_independent_of_row_count(make_contest, add_participants, client):
    contest, query_counts = make_contest(), []
    for username_prefix in ("first", "second"):
        add_participants(contest, username_prefix)
        with CaptureQueriesContext(connection) as queries:
            get_html(client, build_url("activity-scoreboard", contest))
        query_counts.append(len(queries))
    assert query_counts[0] == query_counts[1]


def test_scoreboard_gives_ties_one_rank_across_pages(make_contest, add_participants, client):
    contest = make_contest()
    for username_prefix in ("first", "second"):
        add_participants(contest, username_prefix)
    assert [rank for rank, *_ in get_standings(client, contest, "?per_page=3&page=2")] == [1, 5, 5]


@pytest.fixture
def solved_contest(make_contest, student, problem, advance_time):
    """A running contest in which `student` has just solved the problem, at minute 30."""
    contest = make_contest()
    join_activity(contest, student)
    advance_time(minutes=30)
    create_judged_submission(student, problem, contest, "AC")
    return contest


def test_running_contest_denies_access_to_non_participants(
    solved_contest, client, make_client, classmate, problem
):
    url = build_url("activity-enter", solved_contest)
    assert "cannot start a virtual" in post_and_get_messages(
        make_client(classmate), url, {"virtual": ""}
    )
    assert client.get(problem.get_absolute_url()).status_code == 404


def test_virtual_scoreboard_replays_contest_without_changing_standings(
    solved_contest, client, make_client, student, classmate, problem, advance_time
):
    contest, virtual_client = solved_contest, make_client(classmate)
    advance_time(days=1)
    virtual_client.post(build_url("activity-enter", contest), {"virtual": ""})
    advance_time(minutes=10)
    create_judged_submission(classmate, problem, None, "AC")
    assert get_standings(virtual_client, contest) == [(1, "student", 0, 0)]
    advance_time(minutes=21)
    assert get_standings(virtual_client, contest) == [(1, "student", 1, 30)]
    name_cell = '<th scope="row"><a href="/users/@classmate/">classmate</a>'
    html = get_html(virtual_client, build_url("activity-scoreboard", contest))
    assert f'"own"><td>1{name_cell}<td class="total">1<td>10' in html
    create_judged_submission(student, problem, None, "WA")
    assert get_standings(client, contest) == [(1, "student", 1, 30)]
    assert client.get(problem.get_absolute_url()).status_code == 200
