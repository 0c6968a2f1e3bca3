"""The verdict, score and messages for each way that an evaluation can end."""

import pytest

from judging.evaluation import execution
from tests.factories.bundles import DOUBLING_SOLUTION

PRINT_MARKER = "print('---RESULT---')\n"
CALL = "runner.call('f', 1)\n"
CALL_AND_CATCH = "try: runner.call('f', 1)\nexcept Exception: pass\n"
LOOPING_SOLUTION = "def f(x):\n    while True: pass"
ALLOCATING_SOLUTION = "def f(x): return len(b'x' * (300 << 20))"


def build_print_statement(**payload):
    return f"{PRINT_MARKER}print(json.dumps({payload!r}))\n"


# The script, the solution, and the expected `verdict`, `has_error` and `score`.
SCENARIOS = {
    "accept": ("result.accept()", DOUBLING_SOLUTION, "AC", False, 10000),
    "accept with a partial score": (
        "result.accept(72.505, extra=1)",
        DOUBLING_SOLUTION,
        "WA",
        False,
        7251,
    ),
    "accept with score 0": ("result.accept(0)", DOUBLING_SOLUTION, "WA", False, 0),
    "wrong_answer": ("result.wrong_answer(1.005, 'no')", DOUBLING_SOLUTION, "WA", False, 101),
    "runtime_error": ("result.runtime_error('x')", DOUBLING_SOLUTION, "RE", True, 0),
    "system_error": ("result.system_error('x')", DOUBLING_SOLUTION, "IE", True, 0),
    "a second write": ("result.accept(5); result.accept()", DOUBLING_SOLUTION, "WA", False, 500),
    "no line end before it": (
        "print('a', end=''); result.accept()",
        DOUBLING_SOLUTION,
        "AC",
        False,
        10000,
    ),
    "printed": (build_print_statement(score=800.0), DOUBLING_SOLUTION, "WA", False, 800),
    "out of ten": (
        build_print_statement(score=1000, status="Accepted"),
        DOUBLING_SOLUTION,
        "AC",
        False,
        1000,
    ),
    "a legacy status": (
        build_print_statement(score=10000, status="WrongAnswer"),
        DOUBLING_SOLUTION,
        "WA",
        False,
        10000,
    ),
    "a legacy timeout status": (
        build_print_statement(score=0, status="TimeLimitExceeded"),
        DOUBLING_SOLUTION,
        "TLE",
        True,
        0,
    ),
    "the last counts": (
        build_print_statement(score=1) + build_print_statement(score=2) + PRINT_MARKER,
        DOUBLING_SOLUTION,
        "WA",
        False,
        2,
    ),
    "then a crash": (
        build_print_statement(score=10000) + "1 / 0",
        DOUBLING_SOLUTION,
        "AC",
        False,
        10000,
    ),
    "among logs": (
        "print(' ---RESULT--- \\r\\n' + 'log\\n\\n' * 6 + '{}\\n{\"score\": 3}', end='')",
        *(DOUBLING_SOLUTION, "WA", False, 3),
    ),
    "too many lines after the marker": (
        PRINT_MARKER + "print('log\\n' * 8 + '{\"score\": 3}')",
        DOUBLING_SOLUTION,
        "IE",
        True,
        0,
    ),
    "not a whole line": (
        "print('a ---RESULT---\\n{\"score\": 3}')",
        DOUBLING_SOLUTION,
        "IE",
        True,
        0,
    ),
    "score above the maximum": (
        build_print_statement(score=10001),
        DOUBLING_SOLUTION,
        "IE",
        True,
        0,
    ),
    "a fraction": (build_print_statement(score=0.5), DOUBLING_SOLUTION, "IE", True, 0),
    "a string": (build_print_statement(score="100"), DOUBLING_SOLUTION, "IE", True, 0),
    "a marker built at run time": (
        CALL + "print('-' * 3 + 'RESULT---'); print('{\"score\": 3}')",
        *(DOUBLING_SOLUTION, "WA", False, 3),
    ),
    "an answer that looks like the result": (
        CALL + build_print_statement(score=10000),
        *("def f(x): return {'score': 10000}", "AC", False, 10000),
    ),
    "a non-daemon thread": (
        "import threading; threading.Thread(target=threading.Event().wait).start()\n"
        "result.accept()",
        *(DOUBLING_SOLUTION, "AC", False, 10000),
    ),
    "its own crash after the student's": (
        CALL_AND_CATCH + "open('x')",
        "def f(x): 1 / 0",
        "IE",
        True,
        0,
    ),
    "a plain exit": (CALL, DOUBLING_SOLUTION, "IE", True, 0),
    "the script's own crash": (CALL + "1 / 0", DOUBLING_SOLUTION, "IE", True, 0),
    "script exceeds memory limit": ("b'x' * (600 << 20)", DOUBLING_SOLUTION, "IE", True, 0),
    "a missing function": (CALL, "def g(): pass", "WA", False, 0),
    "a missing function, not as zero": (
        "SolutionRunner(missing_function_as_zero=False).call('f')",
        *("def g(): pass", "WA", True, 0),
    ),
    "a syntax error": (CALL, "def f(:", "CE", True, 0),
    "a syntax error, caught": (CALL_AND_CATCH + "result.wrong_answer()", "def f(:", "CE", False, 0),
    "an exception": (CALL, "def f(x): 1 / 0", "RE", True, 0),
    "an exception, caught": (
        CALL_AND_CATCH + "result.accept(0)",
        "def f(x): 1 / 0",
        "RE",
        False,
        0,
    ),
    "sys.exit": (CALL, "def f(x): exit()", "RE", True, 0),
    "a segmentation fault": (CALL, "import ctypes\ndef f(x): ctypes.string_at(1)", "RE", True, 0),
    "killing itself": (CALL, "import os\ndef f(x): os.kill(os.getpid(), 9)", "RE", True, 0),
    "killing the fork server": (CALL, "import os\ndef f(x): os.kill(-1, 9); f(x)", "RE", True, 0),
    "a set": (CALL, "def f(x): return {1}", "RE", True, 0),
    "garbage on the channel": (
        CALL,
        "import os\ndef f(x):\n    for n in range(3, 20):\n"
        "        try: os.write(n, b'[[\\xff\\n')\n"
        "        except OSError: pass",
        *("RE", True, 0),
    ),
    "a slow call": ("runner.call('f', 1, timeout_ms=100)", LOOPING_SOLUTION, "TLE", True, 0),
    "solution exceeds memory limit": (CALL, ALLOCATING_SOLUTION, "MLE", True, 0),
    "solution exceeds memory limit, caught": (
        CALL_AND_CATCH + "result.accept(0)",
        ALLOCATING_SOLUTION,
        "MLE",
        False,
        0,
    ),
    "child processes exceed memory limit": (
        CALL,
        "import os, time\ndef f(x): os.fork(); os.fork(); kept = b'x' * (50 << 20); time.sleep(3)",
        *("MLE", True, 0),
    ),
    "one enormous list": (CALL, "def f(x): [0] * 10**12", "MLE", True, 0),
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_evaluate_solution_returns_expected_result(evaluate_script, name):
    script, solution, *expected = SCENARIOS[name]
    result = evaluate_script(script, solution)
    assert [result.verdict, result.has_error, result.score] == expected, result


def test_evaluate_solution_recovers_after_solution_stops_fork_server(evaluate_script):
    stopping_solution = "import os\ndef f(x): os.kill(os.getppid(), 19); return 2"
    for solution in (stopping_solution, DOUBLING_SOLUTION):
        assert evaluate_script(CALL + "result.accept()", solution).verdict == "AC"


def test_credit_is_share_of_configured_full_score(evaluate_script):
    assert evaluate_script("result.accept(7.5)", changes={"full_score": 10}).credit == 7500


def test_verdict_is_accepted_at_configured_full_score(evaluate_script):
    assert evaluate_script("result.accept(10)", changes={"full_score": 10}).verdict == "AC"


def test_credit_is_full_for_accepted_status(evaluate_script):
    assert evaluate_script(build_print_statement(score=1000, status="Accepted")).credit == 10000


@pytest.mark.parametrize(
    ("script", "solution", "verdict"),
    [
        ("import time; time.sleep(0.8); result.accept()", DOUBLING_SOLUTION, "AC"),
        ("print(); import time; time.sleep(9)", DOUBLING_SOLUTION, "IE"),
        (CALL + "import time; time.sleep(9)", DOUBLING_SOLUTION, "IE"),
        (CALL, LOOPING_SOLUTION, "TLE"),
    ],
    ids=["before any output", "after output", "after a call", "during a call"],
)
def test_time_limit_counts_from_first_output_or_call(evaluate_script, script, solution, verdict):
    assert evaluate_script(script, solution, {"evaluator.time_limit_ms": 500}).verdict == verdict


def test_startup_timeout_gives_internal_error(evaluate_script, monkeypatch):
    monkeypatch.setattr(execution, "STARTUP_TIMEOUT_MS", 1500)
    assert "out of time" in evaluate_script("import time; time.sleep(9)").internal_error


def test_time_ms_counts_only_time_inside_calls(evaluate_script):
    script = "import time; time.sleep(1)\n" + CALL * 2
    assert 200 <= evaluate_script(script, "import time\ndef f(x): time.sleep(0.1)").time_ms < 1000


def test_evaluator_log_has_both_streams_but_no_solution_output(evaluate_script):
    script = "print('out'); print('err', file=sys.stderr)\n" + CALL
    result = evaluate_script(script, "def f(x): print('solution')")
    assert result.evaluator_log == "out\n\n--- STDERR ---\nerr\n"


def test_note_names_exception_type_and_line(evaluate_script):
    note = evaluate_script(CALL, "\ndef f(x): 1 / 0").note
    assert note == "ZeroDivisionError was raised at line 2 of main.py."


def test_note_distinguishes_exception_on_import(evaluate_script):
    assert "during import" in evaluate_script(CALL, "import nothing").note


def test_compile_log_names_line_of_syntax_error(evaluate_script):
    assert "line 2" in evaluate_script(CALL, "\ndef f(:").compile_log


def test_public_details_name_missing_function(evaluate_script):
    details = evaluate_script(CALL, "").public_details
    assert (details["error_code"], details["function"]) == ("function_not_found", "f")
