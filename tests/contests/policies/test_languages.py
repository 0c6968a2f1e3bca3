import re

import pytest
from django.core.exceptions import ValidationError

from contests.models import ActivitySubmission, Draft
from contests.services.activity_problems import add_problems
from judging.services.submissions import create_submission, create_test_run
from problems.models import Problem
from tests.factories.contests import create_judged_submission, join_activity
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.activity_forms import get_settings_form_data, post_settings
from tests.support.pages import build_url, get_html
from tests.support.problem_editor import save_problem_form


@pytest.fixture
def update_problem(make_client, setter, problem):
    client, url = make_client(setter), f"/api/v1/problems/{problem.uuid}"
    return lambda **fields: client.put(url, fields, "application/json")


def get_editor_languages(client, url):
    """Return the available language keys, and the selected ones."""
    select = re.search(r'<select name="language".*?</select>', get_html(client, url), re.DOTALL)[0]
    selected = re.findall(r'value="(\w+)"[^>]* selected', select)
    return re.findall(r'<option value="(\w+)"', select), selected


@pytest.mark.parametrize("create", [create_submission, create_test_run])
def test_submit_rejects_language_that_problem_disallows(make_problem, student, create):
    problem = make_problem(allowed_languages=["c"])
    with pytest.raises(ValidationError, match=r"Choose from: c\."):
        create(student, problem, language="python3", code=ACCEPTED_CODE)


@pytest.mark.parametrize("create", [create_submission, create_test_run])
@pytest.mark.parametrize("names_activity", [True, False])
def test_submit_rejects_language_that_exam_disallows(
    make_exam, problem, student, create, names_activity
):
    activity = make_exam(problem, allowed_languages=["python3"])
    join_activity(activity, student)
    contest_id = activity.contest_id if names_activity else ""
    with pytest.raises(ValidationError, match=r"does not allow C17\. Choose from: Python 3"):
        create(student, problem, language="c", code="int main;", contest_id=contest_id)
    assert create(student, problem, language="python", code=ACCEPTED_CODE, contest_id=contest_id).pk


def test_save_draft_rejects_language_that_exam_disallows(make_exam, problem, student, make_client):
    activity = make_exam(problem, allowed_languages=["python3"])
    join_activity(activity, student)
    response = make_client(student).post(
        build_url("activity-draft-save", activity, "A"), {"language": "c", "code": "x"}
    )
    assert (response.status_code, Draft.objects.count()) == (400, 0)
    assert "does not allow C17" in response.text


def test_submit_skips_other_homework_that_disallows_language(make_homework, problem, student):
    python_only, _c_only = (make_homework(allowed_languages=[key]) for key in ("python3", "c"))
    create_judged_submission(student, problem, python_only, "AC")
    assert ActivitySubmission.objects.get().participation.activity == python_only


def test_submit_allows_any_language_after_activity(make_homework, problem, student, advance_time):
    make_homework(allowed_languages=["c"])
    advance_time(days=1)
    assert create_submission(student, problem, language="python3", code=ACCEPTED_CODE).pk


@pytest.mark.parametrize(
    ("activity_default", "problem_default", "expected_key"),
    [("c", "python3", "c"), ("", "c", "c"), ("rust", "c", "c"), ("", "", "python3")],
)
def test_editor_selects_activity_default_then_problem_default_then_last_language(
    make_exam, make_problem, student, make_client, activity_default, problem_default, expected_key
):
    create_judged_submission(student, make_problem(), None, "AC")
    problem = make_problem(default_language=problem_default)
    activity = make_exam(problem, default_language=activity_default)
    join_activity(activity, student)
    assert get_editor_languages(make_client(student), build_url("activity-problem", activity, "A"))[
        1
    ] == [expected_key]


def test_editor_and_api_offer_only_allowed_languages(make_homework, student, make_client):
    activity, client = make_homework(allowed_languages=["c", "java"]), make_client(student)
    assert get_editor_languages(client, build_url("activity-problem", activity, "A"))[0] == ["c"]
    data = client.get(f"/api/v1/contests/{activity.uuid}").json()["data"]
    assert data["contest"]["allowed_languages"] == ["c", "java"]
    assert data["problems"][0]["languages"] == ["c"]


def test_editor_shows_error_when_no_allowed_language_is_offered(
    make_homework, student, make_client
):
    activity = make_homework(allowed_languages=["java"])
    assert "No language is available" in get_html(
        make_client(student), build_url("activity-problem", activity, "A")
    )


def test_activity_form_saves_languages(make_homework, setter, make_client):
    activity = make_homework()
    post_settings(
        make_client(setter), activity, allowed_languages=["c", "python3"], default_language="c"
    )
    assert (activity.allowed_languages, activity.default_language) == (["c", "python3"], "c")
    post_settings(make_client(setter), activity, allowed_languages=[], default_language="")
    assert (activity.allowed_languages, activity.default_language) == ([], "")


@pytest.mark.parametrize(
    ("fields", "expected_error"),
    [
        ({"allowed_languages": ["c"]}, "must share at least one language"),
        ({"allowed_languages": ["python3"], "default_language": "c"}, "must be one of the allowed"),
    ],
)
def test_activity_form_rejects_conflicting_languages(
    make_homework, make_bundle, setter, make_client, fields, expected_error
):
    activity, client = make_homework(make_bundle()), make_client(setter)
    response = client.post(
        build_url("activity-settings", activity), get_settings_form_data(client, activity) | fields
    )
    assert expected_error in response.text


def test_add_problems_rejects_problem_without_shared_language(
    make_homework, make_problem, paper, setter
):
    activity, problem = (
        make_homework(allowed_languages=["c"]),
        make_problem(allowed_languages=["go"]),
    )
    add_problems(activity, [paper.display_id], author=setter)
    with pytest.raises(ValidationError, match=r"accepts only Go, but .* allows only C17"):
        add_problems(activity, [problem.display_id], author=setter)


def test_api_updates_problem_languages(update_problem):
    update_problem(allowed_languages=["c", "go", "c"], default_language="c")
    data = update_problem(title="Renamed").json()["data"]
    assert (data["allowed_languages"], data["default_language"]) == (["c", "go"], "c")
    assert data["languages"] == ["c"]


@pytest.mark.parametrize(
    ("fields", "invalid_field"),
    [
        ({"allowed_languages": ["cobol"]}, "allowed_languages.0"),
        ({"allowed_languages": "c"}, "allowed_languages"),
        ({"allowed_languages": ["python3"]}, "allowed_languages"),
        ({"allowed_languages": ["c"], "default_language": "python3"}, "default_language"),
    ],
)
def test_api_rejects_invalid_problem_languages(
    make_homework, update_problem, fields, invalid_field
):
    make_homework(allowed_languages=["c"])
    assert [error["field"] for error in update_problem(**fields).json()["errors"]] == [
        invalid_field
    ]


def test_admin_saves_problem_languages(problem, setter, make_client):
    save_problem_form(
        make_client(setter), problem, allowed_languages=["c", "go"], default_language="go"
    )
    assert (problem.allowed_languages, problem.default_language) == (["c", "go"], "go")


def test_admin_rejects_languages_that_activity_excludes(
    make_homework, problem, setter, make_client
):
    make_homework(allowed_languages=["c"])
    response = save_problem_form(make_client(setter), problem, allowed_languages=["go"])
    assert "allows only C17" in response.text
    assert Problem.objects.get().allowed_languages == []
