import pytest

from judging.engine.scoring import compute_score
from tests.factories.checkers import ECHO_SOLUTION, build_hydro_package, list_verdicts_and_shares
from tests.support.sandbox_markers import only_bubblewrap

pytestmark = only_bubblewrap

QUOTING_CHECKER = """
import sys
message = open(sys.argv[2]).read()
sys.stderr.write(message)
exit(0 if message.startswith("ok") else 7 if message.startswith("points") else 1)"""


def test_score_and_status_directives_override_result(judge_package):
    expected_by_message = {
        "ok score(5) slow": ("PAC", 0.25),
        "wrong answer status(3) too many queries": ("TLE", None),
        "wrong answer status(STATUS_ACCEPTED)score(20)": ("AC", None),
        "wrong answer found score(20)": ("WA", None),
        "points 0": ("WA", None),
    }
    source = f"{QUOTING_CHECKER}\n'score(20)'"
    files = build_hydro_package("testlib", source, expected_by_message)
    result = judge_package(files, ECHO_SOLUTION)
    assert list_verdicts_and_shares(result) == list(expected_by_message.values())


def test_directive_is_ignored_when_checker_only_quotes_it(judge_package):
    files = build_hydro_package("testlib", QUOTING_CHECKER, ["wrong answer score(100)"])
    assert compute_score(judge_package(files, ECHO_SOLUTION)) == 0


@pytest.mark.parametrize(
    ("messages", "verdicts", "score"),
    [
        (["wrong answer score(30)", "ok ", "wrong answer score(20)"], "WA AC WA SC", 2000),
        (["wrong answer score(30)", "wrong answer ", "ok "], "WA WA SC SC", 0),
    ],
)
def test_min_subtask_continues_until_its_score_is_0(judge_package, messages, verdicts, score):
    files = build_hydro_package("testlib", f"{QUOTING_CHECKER}\n'score(20)'", [*messages, "ok "])
    cases = [f"{{input: {number}.in, output: {number}.out}}" for number in range(4)]
    files["config.yaml"] += f"""
subtasks:
- {{id: 1, score: 60, type: min, cases: [{", ".join(cases[:3])}]}}
- {{id: 2, score: 40, if: [1], cases: [{cases[3]}]}}"""
    result = judge_package(files, ECHO_SOLUTION)
    assert ([case.verdict for case in result.cases], compute_score(result)) == (
        verdicts.split(),
        score,
    )
