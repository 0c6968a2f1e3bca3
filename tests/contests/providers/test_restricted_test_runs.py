"""A bundle's test run (the API's self-test) in activities that allow no free attempt."""

import pytest
from django.urls import reverse

from tests.factories.bundles import DOUBLING_SOLUTION, EVALUATOR_PRELUDE, build_bundle_zip
from tests.factories.contests import join_activity
from tests.support.pages import get_html

SCRIPT = (
    EVALUATOR_PRELUDE
    + """
def run_case(number, hidden):
    case = {"case_id": f"n{number}", "hidden": hidden, "input": [number], "expected": 2 * number}
    try:
        actual = runner.call("f", number)
    except Exception:
        return case | {"status": "RuntimeError"}
    return case | {"actual": actual, "passed": actual == 2 * number}

cases = [run_case(1, False), run_case(7310001, True)]
passed_count = sum(case.get("passed", False) for case in cases)
result.accept(50 * passed_count, details={"cases": cases, "summary": f"{passed_count} passed"})
"""
)


HIDDEN_FAILURES = ["def f(x):\n    return 2\n", "def f(x):\n    return {1: 2}[x]\n"]


@pytest.fixture
def problem(make_bundle):
    return make_bundle(build_bundle_zip(files={"evaluate.py": SCRIPT}))


@pytest.fixture
def run_self_test(problem, make_client, student, judge):
    """Return a function that returns the API's result and the result panel's HTML."""

    def post_and_judge(code, problem=problem):
        client, body = make_client(student), {"language": "python3", "code": code}
        response = client.post(f"/api/v1/problems/{problem.uuid}/self-test", body)
        assert response.status_code == 201
        uuid = response.json()["data"]["id"]
        judge.run_pending_judgements()
        data = client.get(f"/api/v1/self-tests/{uuid}").json()["data"]
        return data["result"], get_html(client, reverse("submission-result", args=[uuid]))

    return post_and_judge


@pytest.mark.parametrize("factory_name", ["make_exam", "make_contest"])
def test_self_test_result_is_independent_of_hidden_cases(
    request, factory_name, problem, student, run_self_test
):
    join_activity(request.getfixturevalue(factory_name)(problem), student)
    result, panel = run_self_test(DOUBLING_SOLUTION)
    assert result["verdict"] == "AC"
    assert [case["case_id"] for case in result["details"]["cases"]] == ["n1"]
    assert "Visible cases passed" in panel
    for code in HIDDEN_FAILURES:
        assert run_self_test(code) == (result, panel)


@pytest.mark.parametrize(
    ("code", "verdict", "expected_text"),
    [
        ("def f(x):\n    return 987\n", "WA", "987"),
        ("def f(x):\n    return 1 / 0\n", "RE", "n1"),
        ("def f(:\n", "CE", "SyntaxError"),
    ],
)
def test_self_test_reports_visible_failure_in_exam(
    make_exam, problem, student, run_self_test, code, verdict, expected_text
):
    join_activity(make_exam(problem), student)
    result, panel = run_self_test(code)
    assert result["verdict"] == verdict
    assert expected_text in panel


def test_self_test_hides_verdict_when_script_has_no_visible_case(
    make_exam, make_bundle, student, run_self_test
):
    problem = make_bundle()
    join_activity(make_exam(problem), student)
    result, panel = run_self_test(DOUBLING_SOLUTION, problem)
    assert "no visible case" in panel
    assert run_self_test("def f(x):\n    return 0\n", problem) == (result, panel)


@pytest.mark.parametrize(
    ("code", "expected_text"),
    [("def g(x): pass\n", "no function named f"), ("import absent\n", "ModuleNotFoundError")],
)
def test_self_test_reports_load_failure_when_script_reports_no_case(
    make_exam, make_bundle, student, run_self_test, code, expected_text
):
    problem = make_bundle()
    join_activity(make_exam(problem), student)
    assert expected_text in run_self_test(code, problem)[1]


def test_self_test_reports_all_cases_in_open_homework(make_homework, problem, run_self_test):
    make_homework(problem)
    result, _panel = run_self_test(HIDDEN_FAILURES[0])
    assert (result["verdict"], result["score"], len(result["details"]["cases"])) == ("WA", 5000, 2)


HIDDEN_FIRST_SCRIPT = (
    EVALUATOR_PRELUDE
    + """
cases = []
for number, expected in [(7310001, "odd"), (1, "odd")]:
    actual = runner.call("f", number)
    case = {"hidden": number > 1, "input": [number], "expected": expected, "actual": actual}
    cases.append(case | {"passed": actual == expected, "message": f"got {actual}"})
result.accept(50 * sum(case["passed"] for case in cases), details={"cases": cases})
"""
)


def test_self_test_message_is_independent_of_earlier_hidden_case(
    make_exam, make_bundle, student, run_self_test
):
    problem = make_bundle(build_bundle_zip(files={"evaluate.py": HIDDEN_FIRST_SCRIPT}))
    join_activity(make_exam(problem), student)
    correct = run_self_test("def f(x):\n    return 'odd'\n", problem)
    assert correct[0]["verdict"] == "AC"
    assert run_self_test("def f(x):\n    return 'odd' if x == 1 else 'even'\n", problem) == correct
