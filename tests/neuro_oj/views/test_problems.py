from bs4 import BeautifulSoup

from problems.models import Problem, Tag
from tests.factories.contests import create_judged_submission


def get_rows(client):
    return BeautifulSoup(client.get("/problems/").text, "html.parser").select("tbody tr")


def test_problem_list_escapes_titles_and_tags(client, make_problem):
    make_problem(title="<b>Sums</b>").tags.create(name="<i>Math</i>")
    [row] = get_rows(client)
    assert [link.text for link in row.select("a")] == ["U1 <b>Sums</b>", "<i>Math</i>"]


def test_problem_list_omits_algorithm_tags(client, problem):
    problem.tags.create(name="Greedy choice", kind=Tag.Kind.ALGORITHM)
    [row] = get_rows(client)
    assert not row.select(".tag")


def test_problem_list_displays_status_and_solver_count(make_client, student, make_problem):
    solved_problem, attempted_problem, _ = make_problem(), make_problem(), make_problem()
    create_judged_submission(student, solved_problem, None, "AC")
    create_judged_submission(student, attempted_problem, None, "WA")
    rows = get_rows(make_client(student))
    statuses = [[icon["title"] for icon in row.select("[role=img]")] for row in rows]
    assert statuses == [["Solved"], ["Attempted"], []]
    assert [row.select("td")[-1].text for row in rows] == ["1", "0", "0"]


def test_problem_list_labels_private_paper_for_owner(make_client, setter):
    Problem.objects.create(title="Quiz", owner=setter, kind=Problem.Kind.PAPER)
    [row] = get_rows(make_client(setter))
    assert [tag.text for tag in row.select(".tag")] == ["Paper", "Private"]
    assert row.select("td")[-1].text == ""
