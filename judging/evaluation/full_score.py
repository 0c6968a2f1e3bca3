"""Infers the full score of a bundle whose manifest has none, as is usual on Neuro OJ.

Most evaluators score out of 100, but some score out of 10, and their results do not say which.
All scores here are in hundredths of a point.
"""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from judging.engine.results import FULL_SCORE
from judging.engine.verdicts import VERDICT_BY_STATUS, Verdict
from judging.evaluation.details import Details
from judging.evaluation.score_bound import Bound, estimate_score_bound

ONE_POINT, TEN_POINTS = 100, 1000
# The lowest estimate that is accepted as a full score. A smaller estimate is usually the points of
# one test, or a ratio that was misread as a score.
MIN_INFERRED_SCORE = 500
MAX_SCRIPT_BYTES = 256 * 1024
MAX_ROWS_BYTES = 4 * 1024 * 1024
FileReader = Callable[[str, int], bytes]  # takes a name and max_bytes; b"" if the file is missing


class AmbiguousFullScoreError(Exception):
    """A score of 10 may be out of 10 or out of 100, and the evidence fits both."""


@dataclass(frozen=True)
class ScoredRun:
    score: int
    cases: list[Details]
    call_count: int
    has_solution_error: bool = False  # such as an exception or a timeout

    @property
    def scored_sets(self) -> list[list[Details]]:
        """The lists of cases that a script may have scored: all cases, or the hidden ones."""
        return list(filter(None, (self.cases, [case for case in self.cases if case["hidden"]])))

    @property
    def has_passed_every_test(self) -> bool:
        """More calls than cases suggest tests that the script does not report."""
        return _count_passes(self.cases) == len(self.cases) >= self.call_count

    @property
    def may_omit_tests(self) -> bool:
        """Whether the script may have run tests that it does not report.

        Several calls for each hidden case are usual, but 10 or more could be 9 omitted tests.
        """
        if not self.cases:
            return True
        calls_per_case = self.call_count / len(self.cases)
        is_regular = calls_per_case % 1 == 0 and calls_per_case < FULL_SCORE / TEN_POINTS
        has_hidden_case = any(case["hidden"] for case in self.cases)
        return calls_per_case > 1 and not (is_regular and has_hidden_case)

    def has_score(self, expected: float) -> bool:
        return abs(self.score - expected) < 1


def infer_full_score(
    run: ScoredRun,
    script_name: str,
    read_file: FileReader,
    has_stored_score_above: Callable[[int], bool] = lambda score: False,
) -> int:
    """Return the full score that `run` and the evaluator script `script_name` imply.

    Raise AmbiguousFullScoreError if a score of 10 may be out of either 10 or 100.
    """
    bound = estimate_score_bound(read_file(script_name, MAX_SCRIPT_BYTES))
    if bound and bound.degree == 0 and _is_plausible(bound.coefficient, run):
        return min(round(bound.coefficient), FULL_SCORE)
    if bound == Bound(ONE_POINT, degree=1) and (total := _compute_row_score_total(run, read_file)):
        return min(total, FULL_SCORE)
    if bound and bound.degree == 1:
        totals = (bound.coefficient * len(cases) for cases in run.scored_sets)
        if run.has_passed_every_test and run.score > ONE_POINT and any(map(run.has_score, totals)):
            return run.score
        if bound.coefficient * run.call_count == FULL_SCORE and bound.coefficient < TEN_POINTS:
            return FULL_SCORE
    if run.score > TEN_POINTS or (bound and bound.coefficient > TEN_POINTS):
        return FULL_SCORE
    if bound == Bound(TEN_POINTS, degree=1) and not run.cases:  # 10 points for each test
        return FULL_SCORE
    has_failure = run.has_solution_error or _count_passes(run.cases) < len(run.cases)
    is_ambiguous = run.score == TEN_POINTS and not has_failure and run.may_omit_tests
    if not (is_ambiguous or is_scored_out_of_ten(run)) or has_stored_score_above(TEN_POINTS):
        return FULL_SCORE
    if is_ambiguous:
        raise AmbiguousFullScoreError(
            "The script scored 10, and it is unknown whether that is out of 10 or 100."
            " Set the problem's full score (`full_score` in problem.json), then rejudge."
        )
    return TEN_POINTS


def is_scored_out_of_ten(run: ScoredRun) -> bool:
    """Return whether the score is 10 times the fraction of cases that passed."""
    scores = (TEN_POINTS * _count_passes(cases) / len(cases) for cases in run.scored_sets)
    return any(map(run.has_score, scores))


def _is_plausible(full_score: float, run: ScoredRun) -> bool:
    return (
        math.isfinite(full_score)
        and round(full_score) % ONE_POINT == 0
        and round(full_score) >= max(run.score, MIN_INFERRED_SCORE)
    )


def _compute_row_score_total(run: ScoredRun, read_file: FileReader) -> int | None:
    """Sum `score` over the conventional data files. Return None if `run` contradicts the sum."""
    with suppress(ValueError, TypeError, AttributeError, ArithmeticError, RecursionError):
        hidden, visible = (
            sum(
                ONE_POINT * float(json.loads(line).get("score", 0))
                for line in filter(bytes.strip, read_file(name, MAX_ROWS_BYTES).splitlines())
            )
            for name in ("hidden.jsonl", "visible.jsonl")
        )
        total = hidden if run.has_passed_every_test and run.has_score(hidden) else hidden + visible
        if hidden and _is_plausible(total, run):
            return round(total)
    return None


def _count_passes(cases: list[Details]) -> int:
    return sum(VERDICT_BY_STATUS.get(case["status"]) == Verdict.AC for case in cases)
