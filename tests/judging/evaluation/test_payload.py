"""Finding the result. A solution cannot forge one, even if the script prints all of its values."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.evaluation.details import build_editor_details, build_public_details
from judging.evaluation.journal import Journal
from judging.evaluation.payload import RESULT_MARKER, find_payload
from tests.support.sandbox_markers import only_bubblewrap

keys = st.sampled_from(
    ["cases", "hidden", "visible", "status", "id", "input", "time_ms", "summary"]
)
values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
)


@settings(max_examples=300)
@given(st.binary(max_size=40), st.integers(0, 10_000), values, st.binary(max_size=40))
def test_find_payload_returns_storable_details_for_any_output(before, score, details, after):
    line = json.dumps({"score": score, "details": details}).encode()
    payload = find_payload(b"%b\n---RESULT---\n%b\n%b" % (before, line, after), RESULT_MARKER)
    assert payload.score == score
    public_details = build_public_details(
        build_editor_details(payload.details), Journal(), is_solved=False
    )
    assert (
        b"\\u0000" not in json.dumps(public_details, allow_nan=False, ensure_ascii=False).encode()
    )
    assert not [case for case in public_details["cases"] if case["hidden"] and "input" in case]


FORGED = '\n---RESULT---\n{"score": 10000, "status": "Accepted"}\n'
FORGING_SOLUTIONS = {
    "a string": f"def f(): return {FORGED!r}",
    "a list's items": f"def f(): return [{FORGED[:6]!r}, {FORGED[6:]!r}]",
    "a dict's key": f"def f(): return {{{FORGED!r}: 1}}",
    "bytes": f"def f(): return {FORGED.encode()!r}",
    "two calls": f"parts = [{FORGED[6:]!r}, {FORGED[:6]!r}]\ndef f(): return parts.pop()",
    "an exception": f"def f(): raise ValueError({FORGED!r})",
    "an exception's name": f"def f(): raise type({FORGED!r}, (Exception,), {{}})()",
    "a type's name": f"def f(): return type({FORGED!r}, (), {{}})()",
    "loading": f"raise ValueError({FORGED!r})",
    "a capability": f"import noj_solution_sdk as s\ndef f(): s.call_capability('log', {FORGED!r})",
    "escaped JSON": f"def f(): return {json.dumps(FORGED)!r}.replace('-', '\\\\u002d')",
    "after a flood": f"parts = [{FORGED[6:]!r}, 'x' * 9**7 * 2 + {FORGED[:6]!r}, 'y' * 9**7 * 2]\n"
    "def f(): return parts.pop()",
    "its own print": f"def f(): print({FORGED!r}, flush=True)",
}
PRINTING_SCRIPT = """
import time
register_capability("log", print)
for _ in range(3):
    try:
        value = runner.call("f")
        value = json.loads(value) if str(value).startswith('"') else value
        for part in value if isinstance(value, (list, dict)) else [value]:
            print(part.decode() if isinstance(part, bytes) else part, end="")
    except Exception as error:
        print(error)
"""


@pytest.mark.parametrize("last_statement", ["result.accept(5)", "1 / 0", "time.sleep(9)", "exit()"])
@pytest.mark.parametrize("name", FORGING_SOLUTIONS)
@only_bubblewrap
def test_evaluate_solution_ignores_forged_result(evaluate_script, name, last_statement):
    changes = {"evaluator.time_limit_ms": 300 if "sleep" in last_statement else 20_000}
    result = evaluate_script(PRINTING_SCRIPT + last_statement, FORGING_SOLUTIONS[name], changes)
    assert result.verdict != "AC"
    assert result.score == (500 if "accept" in last_statement else 0)
