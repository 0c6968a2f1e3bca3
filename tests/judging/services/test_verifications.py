import io

import pytest

from judging.models import JudgeHost, Submission, UserStats, Verification
from judging.selectors.verifications import list_verification_runs
from judging.services.queue import claim_next_judgement
from problems.models import Problem
from problems.services.imports import import_package
from tests.factories.bundles import DOUBLING_SOLUTION, build_bundle_zip
from tests.factories.packages import make_zip
from tests.factories.submissions import submit_python
from tests.factories.uploads import build_upload
from tests.support.problem_editor import build_editor_url, save_files, save_problem_form
from tests.support.sandboxes import prepare_language


def build_slow_solution(cpu_time_s):
    return f"import time\nwhile time.process_time() < {cpu_time_s}: pass\nprint(3)"


@pytest.fixture
def import_icpc_package(run_and_drain_queue, setter, judge):
    """Import a package without a time limit, on a site whose worker has `languages`."""

    def import_solutions(accepted_solutions, languages=("python3", "pypy3"), too_slow_code=""):
        for language in languages:
            prepare_language(judge.sandbox, language)
        judge.languages = languages
        JudgeHost.objects.update(languages=dict.fromkeys(languages, ""))
        files = {f"submissions/accepted/{name}": code for name, code in accepted_solutions.items()}
        if too_slow_code:
            files["submissions/time_limit_exceeded/slow.py"] = too_slow_code
        files |= {"problem.yaml": "", "data/secret/1.in": "1 2", "data/secret/1.ans": "3"}
        source = io.BytesIO(make_zip(files))
        run_and_drain_queue(import_package, source, user=setter, name="sums.zip")
        return Problem.objects.get()

    return import_solutions


def test_verification_reports_errors_until_test_data_is_restored(
    make_verified_problem, run_and_drain_queue, setter_client
):
    problem = make_verified_problem("types/standard")
    assert problem.verification.state == "passed"
    assert (Submission.objects.count(), UserStats.objects.count()) == (0, 0)

    invalid_files = {"tests/2.out": "1", "tests/3.in": "2\n1 2 3"}
    run_and_drain_queue(save_files, setter_client, problem, invalid_files)
    assert problem.verification.errors == [
        "validator.py rejects tests/3.in (AssertionError: there are not n numbers).",
        "The model solution, solutions/model.py, got WA on test 2, not AC.",
    ]
    for tab in ("change", "files", "verify"):
        assert "The model solution" in setter_client.get(build_editor_url(problem, tab)).text
    response = setter_client.get(build_editor_url(problem, "verify"), {"unexpected": ""})
    assert [
        (number, [cell.css_class for cell in cells])
        for number, _, cells in response.context["rows"]
    ] == [(2, ["AC", "WA", "WA"]), (3, ["WA", "WA", "WA"])]

    run_and_drain_queue(setter_client.post, build_editor_url(problem, "versions/1/restore"))
    assert Verification.objects.get().state == "passed"


def test_verification_restarts_for_new_limit_but_not_new_statement(
    make_verified_problem, run_and_drain_queue, setter_client
):
    problem = make_verified_problem("types/standard")
    original_id = problem.verification.pk
    run_and_drain_queue(save_problem_form, setter_client, problem, statement="Reworded.")
    assert problem.verification.pk == original_id
    run_and_drain_queue(save_problem_form, setter_client, problem, memory_limit_mb=128)
    assert problem.verification.pk != original_id


def test_verification_runs_have_low_priority_and_are_hidden_from_students(
    make_verified_problem, make_client, setter_client, student
):
    problem = make_verified_problem("types/standard")
    setter_client.post(build_editor_url(problem, "verify"))
    submission = submit_python(student, problem)
    assert claim_next_judgement().submission == submission
    run_url = list_verification_runs(Verification.objects.get())[0].get_absolute_url()
    assert make_client(student).get(run_url).status_code == 404
    assert "there are not n numbers" in setter_client.get(run_url).text


def test_verification_reports_broken_checker_without_revealing_it_to_students(
    run_and_drain_queue, make_client, setter_client, student, problem
):
    files = {"settings/checker.testlib.c": "int main() { s3cr3t }"}
    run_and_drain_queue(save_files, setter_client, problem, files)
    assert problem.verification.errors == ["settings/checker.testlib.c does not compile."]
    url = run_and_drain_queue(submit_python, student, problem).get_absolute_url()
    assert Submission.objects.get().current_judgement.verdict == "IE"
    assert "s3cr3t" not in make_client(student).get(url).text
    assert "s3cr3t" in setter_client.get(url).text


@pytest.mark.parametrize("skeleton", ["bundles/code", "bundles/artifact"])
def test_verification_compares_bundle_scores_with_expected_scores(
    make_verified_problem, run_and_drain_queue, setter_client, skeleton
):
    problem = make_verified_problem(skeleton)
    assert (problem.verification.state, problem.verification.errors) == ("passed", [])
    script = "from noj_evaluator_sdk import result\nresult.accept(1)"
    run_and_drain_queue(save_files, setter_client, problem, {"evaluate.py": script})
    response = setter_client.get(build_editor_url(problem, "verify"))
    assert "scored 1, but should score" in response.text


def test_verification_does_not_start_for_student_upload(run_and_drain_queue, make_client, student):
    files = {"submissions/a.py": DOUBLING_SOLUTION, "submissions/expect.json": '{"a.py": "=100"}'}
    form = {"file": build_upload(build_bundle_zip(files=files))}
    client = make_client(student)
    response = run_and_drain_queue(client.post, "/api/v1/problems/import-bundle", form)
    assert response.status_code == 200
    assert not Verification.objects.exists()


@pytest.mark.parametrize(
    ("languages", "implementation"), [(("python3", "pypy3"), "pypy"), (("python3",), "cpython")]
)
def test_verification_runs_icpc_python_on_pypy_when_available(
    import_icpc_package, languages, implementation
):
    solution = f"import sys\nprint(3 * (sys.implementation.name == '{implementation}'))"
    assert import_icpc_package({"a.py": solution}, languages).verification.state == "passed"


def test_verification_retries_on_cpython_when_pypy_fails(import_icpc_package):
    solution = "import sys\nassert sys.implementation.name != 'pypy'\nprint(3)"
    verification = import_icpc_package({"a.py": solution}).verification
    assert verification.state == "passed"
    assert [run.language for run in list_verification_runs(verification)] == ["python3"]


def test_calibration_derives_missing_time_limit_from_solutions(import_icpc_package):
    problem = import_icpc_package({"slow.py": build_slow_solution(0.25)}, ["python3"])
    assert (problem.time_limit_ms, problem.verification.state) == (2000, "passed")
    assert problem.version.note == "Set the time limit from the accepted solutions"


def test_calibration_sets_time_limit_when_one_accepted_solution_is_wrong(import_icpc_package):
    solutions = {"slow.py": build_slow_solution(0.25), "wrong.py": "print(4)"}
    problem = import_icpc_package(solutions, ["python3"])
    assert problem.time_limit_ms == 2000
    expected_error = "submissions/accepted/wrong.py got WA on test 1, not AC."
    assert problem.verification.errors == [expected_error]


def test_calibration_keeps_time_limit_below_too_slow_solution_without_pypy(import_icpc_package):
    solutions = {"a.py": build_slow_solution(0.45)}
    problem = import_icpc_package(solutions, ["python3"], build_slow_solution(1.6))
    assert (problem.time_limit_ms, problem.verification.state) == (1000, "passed")
