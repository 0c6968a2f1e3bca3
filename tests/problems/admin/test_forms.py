import pytest

from tests.factories.sum_problem import SUM_TESTS, build_tests_zip
from tests.factories.uploads import build_upload
from tests.support.problem_editor import build_editor_url, load_problem_form, save_problem_form


def upload_tests(client, problem, tests):
    return save_problem_form(client, problem, test_zip=build_upload(build_tests_zip(tests)))


@pytest.mark.parametrize(
    ("text", "expected_numbers"),
    [("", []), ("1 - 3", [1, 2, 3]), ("03;2", [2, 3]), ("2、3,", [2, 3])],
)
def test_samples_field_parses_numbers_and_ranges(owner_client, problem, text, expected_numbers):
    save_problem_form(owner_client, problem, samples=text)
    assert problem.version.sample_numbers == expected_numbers


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [("4", "no test 4"), ("a", "not a test"), ("3-1", "not a test"), ("2", "too large")],
)
def test_samples_field_rejects_invalid_value(owner_client, make_problem, text, expected_error):
    problem = make_problem([SUM_TESTS[0], ("1 " * 9000, "0\n", 1)])
    assert expected_error in save_problem_form(owner_client, problem, samples=text).text
    assert problem.version.sample_numbers == [1]


def test_upload_renumbers_sample_when_tests_are_reordered(owner_client, problem):
    upload_tests(owner_client, problem, SUM_TESTS[::-1])
    assert problem.version.sample_numbers == [3]


def test_upload_drops_sample_that_is_not_in_new_tests(owner_client, problem):
    response = upload_tests(owner_client, problem, SUM_TESTS[1:])
    assert problem.version.samples == []
    assert "no longer shown" in response.text


def test_stale_form_never_makes_hidden_test_a_sample(owner_client, problem):
    stale_data = load_problem_form(owner_client, problem)
    upload_tests(owner_client, problem, SUM_TESTS[1:])
    save_problem_form(owner_client, problem, stale_data)
    assert problem.version.samples == []
    response = save_problem_form(owner_client, problem, stale_data, samples="2")
    assert "Someone else changed this" in response.text
    assert problem.version.samples == []


def test_co_editors_field_ignores_change_from_co_editor(co_editor_client, problem, admin):
    save_problem_form(co_editor_client, problem, co_editors="admin")
    assert [user.username for user in problem.editors.all()] == ["other-setter"]


def test_co_editors_field_rejects_student(owner_client, problem, student):
    response = save_problem_form(owner_client, problem, co_editors="student")
    assert "No setter or teacher has the username student" in response.text


def test_removed_co_editor_loses_access(owner_client, co_editor_client, problem):
    save_problem_form(owner_client, problem, co_editors="")
    assert co_editor_client.get(build_editor_url(problem, "files")).status_code == 404
