"""Compares a reference solution's result with the verdicts and score that its package expects."""

from collections.abc import Sequence

from judging.engine.results import TaskResult
from judging.engine.scoring import compute_score
from judging.engine.verdicts import Verdict
from problems.packages.plan import ReferenceSolution

# Each key also satisfies an expectation of its value.
EQUIVALENT_VERDICTS = {Verdict.MLE: Verdict.RE, Verdict.PE: Verdict.WA}
SCORE_TOLERANCE = 0.01


def get_expectation_error(solution: ReferenceSolution, result: TaskResult) -> str:
    """Return a phrase that describes the mismatch, or "" if `result` is as expected."""
    if not _has_expected_verdict(solution, result):
        location = ""
        if result.cases and result.verdict != Verdict.AC:
            verdicts = [case.verdict for case in result.cases]
            location = f" on test {verdicts.index(result.verdict) + 1}"
        return f"got {result.verdict}{location}, not {' or '.join(solution.expected)}"
    if solution.score:
        score, (min_score, max_score) = compute_score(result) / 100, solution.score
        if not min_score - SCORE_TOLERANCE <= score <= max_score + SCORE_TOLERANCE:
            upper_bound = "" if min_score == max_score else f" to {max_score:g}"
            return f"scored {score:g}, not {min_score:g}{upper_bound}"
    return ""


def _has_expected_verdict(solution: ReferenceSolution, result: TaskResult) -> bool:
    """Return whether the verdicts of `result` are what `solution` expects.

    Either the overall verdict is expected, or some failure is expected and all others are allowed.
    """
    failures = {case.verdict for case in result.cases if not case.verdict.is_passing} - {Verdict.SC}
    allowed = (*solution.expected, *solution.allowed)
    return _matches_any_verdict(result.verdict, solution.expected) or (
        any(_matches_any_verdict(verdict, solution.expected) for verdict in failures)
        and all(_matches_any_verdict(verdict, allowed) for verdict in failures)
    )


def _matches_any_verdict(verdict: Verdict, names: Sequence[str]) -> bool:
    return verdict in names or EQUIVALENT_VERDICTS.get(verdict) in names
