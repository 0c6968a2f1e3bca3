"""A program that echoes its input to every stream still reveals no hidden test."""

import pytest

from judging.models import Judgement
from judging.services.submissions import create_submission, create_test_run
from problems.models import Tag
from problems.services.versions import set_samples
from tests.factories.submissions import submit_python
from tests.factories.sum_problem import HIDDEN_TEST_VALUES, INPUT_LEAKING_CODE

SOURCE_FRAGMENT = "sys.exit(77)"


@pytest.fixture
def leaking_submission(judge, student, problem):
    submission = submit_python(student, problem, INPUT_LEAKING_CODE)
    judge.run_pending_judgements()
    return submission


def fetch_all_pages(client, submission):
    """Return the text of every page and API response that could show the submission."""
    problem_id = submission.problem.display_id
    paths = [
        *(f"/submissions/{submission.uuid}/", f"/submissions/{submission.uuid}/result/"),
        *(f"/problems/{problem_id}/", f"/problems/{problem_id}/fastest/", "/submissions/"),
        *(f"/api/v1/submissions/{submission.uuid}", f"/api/v1/self-tests/{submission.uuid}"),
        *(f"/api/v1/submissions/{submission.uuid}/status", "/api/v1/submissions"),
        *(f"/api/v1/problems/{problem_id}", "/api/v1/problems?type=U"),
        f"/admin/judging/submission/{submission.pk}/change/",
        f"/admin/problems/problem/{submission.problem_id}/change/",
    ]
    return "".join(client.get(path, follow=True).text for path in paths)


@pytest.mark.parametrize("role", ["student", "classmate", "other_setter", None])
def test_visible_result_omits_hidden_tests_for_non_editor(
    request, make_client, leaking_submission, role
):
    text = fetch_all_pages(make_client(role and request.getfixturevalue(role)), leaking_submission)
    assert not [value for value in HIDDEN_TEST_VALUES if value in text]
    assert (SOURCE_FRAGMENT in text) == (role == "student")


@pytest.mark.parametrize("role", ["setter", "admin"])
def test_visible_result_includes_hidden_tests_for_editor(
    request, make_client, leaking_submission, role
):
    text = fetch_all_pages(make_client(request.getfixturevalue(role)), leaking_submission)
    assert all(value in text for value in HIDDEN_TEST_VALUES)


def test_visible_result_omits_hidden_tests_and_code_after_setter_loses_role(
    make_client, setter, leaking_submission
):
    setter.groups.clear()
    text = fetch_all_pages(make_client(setter), leaking_submission)
    assert not [value for value in (*HIDDEN_TEST_VALUES, SOURCE_FRAGMENT) if value in text]


def test_visible_result_includes_transcript_only_for_samples(
    make_client, student, leaking_submission
):
    data = make_client(student).get(f"/api/v1/submissions/{leaking_submission.uuid}").json()["data"]
    sample, hidden, _ = data["result"]["details"]["cases"]
    assert (sample["input"], sample["expected_output"]) == ("1 2\n", "3\n")
    assert sample["actual_output"] == sample["stderr"] == "1 2\n"
    assert sample["exit_code"] == 77
    assert (hidden["hidden"], hidden["status"]) == (True, "RuntimeError")
    assert "77" not in hidden["note"]
    assert not hidden.keys() & {"input", "expected_output", "actual_output", "stderr", "exit_code"}


@pytest.mark.parametrize("create", [create_submission, create_test_run])
def test_visible_result_hides_test_that_is_no_longer_a_sample(
    judge, make_client, student, setter, problem, create
):
    set_samples(problem, [1, 2], author=setter)
    submission = create(student, problem, language="python3", code=INPUT_LEAKING_CODE)
    judge.run_pending_judgements()
    assert HIDDEN_TEST_VALUES[0] in fetch_all_pages(make_client(student), submission)
    set_samples(problem, [1], author=setter)
    assert HIDDEN_TEST_VALUES[0] not in fetch_all_pages(make_client(student), submission)


def test_visible_result_includes_internal_error_only_for_editor(
    make_client, student, setter, leaking_submission
):
    Judgement.objects.update(verdict="IE", internal_error="/srv/secret/path")
    assert "/srv/secret/path" not in fetch_all_pages(make_client(student), leaking_submission)
    assert "/srv/secret/path" in fetch_all_pages(make_client(setter), leaking_submission)


def test_visible_result_includes_checker_message_only_for_samples(
    make_verified_problem, run_and_drain_queue, make_client, student, setter_client
):
    problem = make_verified_problem("types/python-checker")
    submission = run_and_drain_queue(submit_python, student, problem, "print(*[1] * int(input()))")
    data = make_client(student).get(f"/api/v1/submissions/{submission.uuid}").json()["data"]
    cases = data["result"]["details"]["cases"]
    assert [case["verdict"] for case in cases] == ["PAC", "PAC", "AC", "PAC"]
    assert [case.get("message") for case in cases] == ["Fewer coins would do.", None, None, None]
    assert setter_client.get(submission.get_absolute_url()).text.count("Fewer coins") == 3
    assert not student.solves.exists()


def test_visible_tags_include_algorithms_only_after_solve(judge, make_client, student, problem):
    problem.tags.set(Tag.objects.filter(name__in=["Graphs", "Beginner"]))
    client = make_client(student)

    def fetch_tags():
        data = client.get("/api/v1/problems/U1").json()["data"]
        is_on_page = "Graphs" in client.get("/problems/U1/").text
        return [tag["name"] for tag in data["tags"]], data["has_hidden_algorithm_tags"], is_on_page

    assert fetch_tags() == (["Beginner"], True, False)
    submit_python(student, problem)
    judge.run_pending_judgements()
    assert fetch_tags() == (["Beginner", "Graphs"], False, True)
    [listed_problem] = client.get("/api/v1/problems?type=U").json()["data"]
    assert [tag["name"] for tag in listed_problem["tags"]] == ["Beginner"]
