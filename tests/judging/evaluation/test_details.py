"""What a student sees. Hidden cases stay hidden, even if the script reports too much."""

import json

import pytest

from tests.support.sandbox_markers import only_bubblewrap

HIDDEN_INPUT, HIDDEN_ANSWER = "73100019", "84200028"
CASE_HELPERS = f"""
def case(name, case_input, expected, hidden):
    try: actual = runner.call("f", case_input)
    except Exception as error: actual = str(error)
    print(case_input, expected, actual)
    return dict(case_id=name, id=name, status="WrongAnswer", hidden=hidden, input=case_input,
                expected=expected, expected_output=expected, actual=actual, actual_output=actual)
def visible(): return case("v", "1", "2", False)
def hidden(): return case("h", "{HIDDEN_INPUT}", "{HIDDEN_ANSWER}", True)
def unmarked(): return {{key: value for key, value in hidden().items() if key != "hidden"}}
"""
REPORTS = {
    "flat": "result.accept(0, details={'cases': [visible(), hidden()]})",
    "hidden first": "result.accept(0, details={'cases': [hidden(), visible()]})",
    "hidden run first": "h = hidden(); result.accept(0, details={'cases': [visible(), h]})",
    "truncated": "result.wrong_answer(0, f'got {str(hidden()[\"actual\"])[:6]}')",
    "unmarked": "result.accept(0, details={'cases': [unmarked()], 'answers': hidden()})",
    "legacy": "result.accept(0, details={'visible': {'cases': [visible()]},"
    " 'hidden': {'cases': [unmarked()]}})",
    "in the message": "result.wrong_answer(0, f'got {hidden()[\"actual\"]!r}')",
    "in the summary": "result.accept(0, details={'summary':"
    " {'got': json.dumps([hidden()['actual']])}})",
    "in the id": "result.accept(0, details={'cases': [{'id': hidden()['actual']}]})",
    "in the status": "result.accept(0, details={'cases': [{'status': hidden()['actual']}]})",
    "uncaught": f"runner.call('f', '{HIDDEN_INPUT}')",
}
LEAKING_SOLUTIONS = {
    "returns it": "seen = []\ndef f(x): seen.append(x); return max(seen)",
    "returns a number": "seen = []\ndef f(x): seen.append(int(x)); return max(seen)",
    "raises it": "seen = []\ndef f(x): seen.append(x); raise ValueError(max(seen))",
    "names a type after it": "def f(x):\n"
    "    raise type('E' + x, (Exception,), {'__module__': 'builtins'})",
    "makes it a line number": "def f(x): raise ValueError\n"
    "g = f\ndef f(x): g.__code__ = g.__code__.replace(co_firstlineno=int(x)); g(x)",
}


def serialize_public_fields(result):
    return json.dumps([result.public_details, result.note, result.compile_log])


@pytest.mark.parametrize("solution_name", LEAKING_SOLUTIONS)
@pytest.mark.parametrize("report", REPORTS)
@only_bubblewrap
def test_public_fields_contain_no_hidden_data(evaluate_script, report, solution_name):
    result = evaluate_script(CASE_HELPERS + REPORTS[report], LEAKING_SOLUTIONS[solution_name])
    assert result.verdict in ("WA", "RE", "IE")
    assert HIDDEN_INPUT[:6] not in serialize_public_fields(result)
    assert HIDDEN_ANSWER not in serialize_public_fields(result)
    assert report == "uncaught" or HIDDEN_ANSWER in result.evaluator_log


@pytest.mark.parametrize("report", ["flat", "legacy"])
def test_public_details_show_only_status_of_hidden_case(evaluate_script, report):
    result = evaluate_script(CASE_HELPERS + REPORTS[report])
    visible, hidden = result.public_details["cases"]
    assert (visible["input"], visible["expected_output"], visible["actual_output"]) == (
        "1",
        "2",
        "11",
    )
    assert hidden == {
        "case_id": "h",
        "status": "WrongAnswer",
        "hidden": True,
        "visibility": "hidden",
    }
    assert result.details["cases"][1]["input"] == HIDDEN_INPUT


@pytest.mark.parametrize("statement", ["raise ValueError(part)", "return part", "return ord(part)"])
def test_public_details_omit_message_that_leaks_one_character_per_call(evaluate_script, statement):
    script = CASE_HELPERS + "got = [case('h', 'k!y', 0, True)['actual'] for _ in range(3)]\n"
    script += "result.wrong_answer(0, '; '.join(str(text).split()[0] for text in got))"
    solution = f"calls = []\ndef f(x):\n    part = x[len(calls)]; calls.append(1); {statement}"
    result = evaluate_script(script, solution)
    assert ("message" in result.details, "message" in result.public_details) == (True, False)


def test_public_details_show_output_of_visible_case_that_ran_first(evaluate_script):
    script = CASE_HELPERS + "v = visible(); result.accept(0, details={'cases': [hidden(), v]})"
    assert evaluate_script(script).public_details["cases"][1]["actual_output"] == "11"


def test_public_details_include_message_and_summary_without_leak(evaluate_script):
    script = "[runner.call('f', n) for n in range(60)]\n"
    script += "result.accept(100, message='10/10 passed', details={'summary': {'passed': 10}})"
    details = evaluate_script(script).public_details
    assert (details["message"], details["summary"]) == ("10/10 passed", {"passed": 10})
