import pytest

from tests.support.problem_editor import load_problem_form, save_problem_form


@pytest.fixture
def stale_data(owner_client, co_editor_client, problem):
    """The owner's form data from before a co-editor changed the statement and the visibility."""
    form_data = load_problem_form(owner_client, problem)
    save_problem_form(co_editor_client, problem, statement="Theirs.", visibility="private")
    return form_data


def test_save_keeps_concurrent_changes_to_other_fields(owner_client, problem, stale_data):
    save_problem_form(owner_client, problem, stale_data, time_limit_ms=2000)
    assert (problem.statement, problem.visibility) == ("Theirs.", "private")
    assert problem.time_limit_ms == 2000


def test_save_reports_conflict_on_same_field(owner_client, problem, stale_data):
    response = save_problem_form(owner_client, problem, stale_data, statement="Mine.")
    assert "Someone else changed this to “Theirs.”" in response.text
    assert (problem.statement, "Mine." in response.text) == ("Theirs.", True)


def test_second_save_overwrites_only_conflicting_field(owner_client, problem, stale_data):
    save_problem_form(owner_client, problem, stale_data, time_limit_ms=2000)
    response = save_problem_form(owner_client, problem, stale_data, statement="Mine.")
    save_problem_form(owner_client, problem, dict(response.context["adminform"].form.data.lists()))
    assert (problem.statement, problem.time_limit_ms) == ("Mine.", 2000)


def test_save_creates_no_version_when_only_line_endings_differ(owner_client, make_problem):
    problem = make_problem(statement="One\nTwo\n")
    save_problem_form(owner_client, problem, statement="One\r\nTwo\r\n")
    assert problem.version.number == 1
