"""While verdicts are hidden, the author of a submission sees its compile error and nothing else."""

import pytest
from django.urls import reverse

from common.environment import ASSETS_DIR
from contests.services.participations import finish_participation
from grading.selectors.activity_grades import ActivityGradeSheet
from judging.backends import bundle
from judging.engine import execution
from judging.engine import judge as judge_engine
from judging.evaluation import results
from judging.middleware import long_polling
from judging.middleware.long_polling import Waiter
from judging.services.submissions import create_submission
from problems.services.imports import import_package
from tests.factories.bundles import DOUBLING_SOLUTION, EVALUATOR_PRELUDE, build_bundle_zip
from tests.factories.contests import join_activity
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support.pages import build_url, get_html

SYNTAX_ERROR = "def f(:\n"


@pytest.fixture
def client(make_client, student):
    return make_client(student)


@pytest.fixture
def running_exam(make_exam, problem, student):
    activity = make_exam(problem)
    join_activity(activity, student)
    return activity


@pytest.fixture
def compile_error(running_exam, problem, student, judge):
    submission = create_submission(student, problem, language="c", code=ACCEPTED_CODE)
    judge.run_pending_judgements()
    return submission


def get_api_data(client, submission):
    return client.get(f"/api/v1/submissions/{submission.uuid}").json()["data"]


def get_panel(client, submission):
    return get_html(client, reverse("submission-result", args=[submission.uuid]))


def is_long_poll_released(submission, seen_revision=None):
    return bool(long_polling._filter_updated_waiters([Waiter(submission.uuid, seen_revision)]))


def test_submit_shows_compiling_before_judging(running_exam, problem, client):
    form = {"language": "c", "code": ACCEPTED_CODE}
    panel = client.post(
        reverse("submission-create", args=[problem.display_id]), form, HTTP_X_PANEL="1"
    ).text
    assert "Compiling" in panel
    assert "data-poll-url" in panel
    assert "Received" not in panel


def test_panel_shows_compiler_log_and_detected_language(compile_error, client):
    panel = get_panel(client, compile_error)
    assert "main.c:1" in panel
    assert "looks like Python 3" in panel
    assert "Received" not in panel


def test_api_returns_compile_error_with_log(compile_error, client):
    result = get_api_data(client, compile_error)["result"]
    assert (result["verdict"], result["details"]) == ("CE", {"cases": []})
    assert "main.c:1" in result["output"]


@pytest.mark.parametrize("page", ["activity-detail", "activity-submission-list"])
def test_exam_page_links_to_compile_error(compile_error, running_exam, client, page):
    html = get_html(client, build_url(page, running_exam))
    assert compile_error.get_absolute_url() in html
    assert "Received" not in html


def test_overview_links_to_compile_error_after_exam(
    compile_error, running_exam, client, advance_time
):
    advance_time(hours=3)
    assert compile_error.get_absolute_url() in get_html(
        client, build_url("activity-detail", running_exam)
    )


def test_history_lists_only_compile_errors_before_release(
    compile_error, running_exam, problem, student, judge, client, advance_time
):
    create_submission(student, problem, language="python3", code=ACCEPTED_CODE)
    judge.run_pending_judgements()
    advance_time(seconds=1)
    finish_participation(running_exam.participations.get(user=student))
    advance_time(minutes=1)
    listed = client.get("/api/v1/submissions").json()["data"]
    assert [row["id"] for row in listed] == [str(compile_error.uuid)]


def test_api_hides_compile_error_from_classmate(
    compile_error, running_exam, classmate, make_client
):
    join_activity(running_exam, classmate)
    client = make_client(classmate)
    assert client.get(f"/api/v1/submissions/{compile_error.uuid}").status_code == 404
    assert client.get(reverse("submission-result", args=[compile_error.uuid])).status_code == 404


@pytest.mark.parametrize("code", [ACCEPTED_CODE, PARTIAL_CODE, "raise SystemExit(1)"])
def test_api_hides_verdict_of_compiled_code(running_exam, problem, student, judge, client, code):
    submission = create_submission(student, problem, language="python3", code=code)
    identifiers = {"id": str(submission.uuid), "problem_id": str(problem.uuid)}
    assert get_api_data(client, submission) == identifiers | {"status": "pending"}
    judge.run_pending_judgements()
    assert get_api_data(client, submission) == identifiers | {"status": "finished"}
    assert "Received" in get_panel(client, submission)
    assert client.get(submission.get_absolute_url()).status_code == 404


def test_long_poll_ends_before_first_test_when_result_is_hidden(
    running_exam, problem, student, judge, client, monkeypatch
):
    submission = create_submission(student, problem, language="python3", code=ACCEPTED_CODE)
    judgement, run_program, observations = judge.claim_judgement(), execution.run_program, []

    def observe_then_run(*arguments):
        observations.append(
            (is_long_poll_released(submission), get_api_data(client, submission)["status"])
        )
        yield from run_program(*arguments)

    monkeypatch.setattr(judge_engine, "run_program", observe_then_run)
    assert not is_long_poll_released(submission, seen_revision=0)
    judge.run_judgement(judgement)
    assert observations == [(True, "finished")]


def test_long_poll_ends_on_compile_error(compile_error):
    assert is_long_poll_released(compile_error)


@pytest.mark.parametrize(
    ("code", "is_compiled"), [(DOUBLING_SOLUTION, True), (SYNTAX_ERROR, False)]
)
def test_bundle_is_reported_compiled_before_evaluation_only_if_valid(
    make_exam, make_bundle, student, judge, monkeypatch, code, is_compiled
):
    problem, evaluate, observations = make_bundle(), results.evaluate_solution, []
    join_activity(make_exam(problem), student)
    submission = create_submission(student, problem, language="python3", code=code)

    def observe_then_evaluate(*arguments):
        observations.append(is_long_poll_released(submission))
        return evaluate(*arguments)

    monkeypatch.setattr(bundle, "evaluate_solution", observe_then_evaluate)
    judge.run_pending_judgements()
    assert observations == [is_compiled]


def test_bundle_compile_error_omits_script_details(make_exam, make_bundle, student, judge, client):
    script = EVALUATOR_PRELUDE + (
        "try:\n    runner.call('f', 1)\nexcept Exception:\n    pass\n"
        "cases = [{'case_id': 'secret-case', 'hidden': True, 'status': 'WrongAnswer'}]\n"
        "result.wrong_answer(0, details={'cases': cases, 'summary': 'secret-summary'})\n"
    )
    problem = make_bundle(build_bundle_zip(files={"evaluate.py": script}))
    join_activity(make_exam(problem), student)
    submission = create_submission(student, problem, language="python3", code=SYNTAX_ERROR)
    judge.run_pending_judgements()
    assert "secret-summary" in str(submission.judgements.get().public_details)
    for response in (str(get_api_data(client, submission)), get_panel(client, submission)):
        assert "SyntaxError" in response
        assert "secret" not in response


@pytest.mark.parametrize("code", ['#include "grader.c"\nint broken = ;', "int other_name;"])
def test_signature_compile_error_omits_grader_source(
    make_exam, setter, student, judge, client, code
):
    source = ASSETS_DIR / "examples" / "types" / "signature"
    problem = import_package(source, user=setter, name="signature").problem
    join_activity(make_exam(problem), student)
    submission = create_submission(student, problem, language="c", code=code)
    judge.run_pending_judgements()
    result = get_api_data(client, submission)["result"]
    assert result["verdict"] == "CE"
    assert "%lld" not in result["output"]


def test_grades_show_compile_error_instead_of_missing(
    compile_error, running_exam, course, setter, make_client, advance_time
):
    advance_time(hours=3)
    for url in (build_url("activity-grades", running_exam), build_url("gradebook", course)):
        assert get_html(make_client(setter), url).count('title="Compile error">CE') == 1
    _heading, *rows = ActivityGradeSheet(running_exam, setter).iter_export_rows()
    assert [row[3] for row in rows] == [None, "compile error"]


def test_grades_show_score_after_correction(
    compile_error, running_exam, course, problem, student, setter, make_client, judge
):
    create_submission(student, problem, language="python3", code=ACCEPTED_CODE)
    judge.run_pending_judgements()
    for url in (build_url("activity-grades", running_exam), build_url("gradebook", course)):
        assert 'title="Compile error"' not in get_html(make_client(setter), url)
