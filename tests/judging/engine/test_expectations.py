import pytest

from judging.engine.expectations import get_expectation_error
from judging.engine.results import CaseResult, TaskResult
from judging.engine.verdicts import Verdict
from problems.packages.plan import ReferenceSolution


@pytest.mark.parametrize(
    ("verdicts", "expected", "allowed", "error"),
    [
        ("AC AC", "AC", "", ""),
        ("AC WA", "AC", "", "got WA on test 2, not AC"),
        ("AC AC", "TLE", "", "got AC, not TLE"),
        ("AC AC", "AC TLE", "", ""),
        ("MLE AC", "RE", "", ""),
        ("PE TLE", "WA", "", ""),
        ("WA TLE", "TLE", "", "got WA on test 1, not TLE"),
        ("WA TLE", "TLE", "WA", ""),
    ],
)
def test_get_expectation_error_compares_verdicts(verdicts, expected, allowed, error):
    result = TaskResult([CaseResult(Verdict(name), 1, 0, 0) for name in verdicts.split()])
    solution = ReferenceSolution("s.py", "python3", tuple(expected.split()), tuple(allowed.split()))
    assert get_expectation_error(solution, result) == error


def test_get_expectation_error_reports_score_outside_range():
    solution = ReferenceSolution("s.py", "python3", ("WA",), score=(60, 70))
    cases = [CaseResult(Verdict.AC, 1, 0, 0, share=1), CaseResult(Verdict.WA, 1, 0, 0, share=0)]
    assert get_expectation_error(solution, TaskResult(cases)) == "scored 50, not 60 to 70"
