"""Decides which test cases to skip, and combines case results into subtask points and a score."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import floor

from judging.engine.results import FULL_SCORE, CaseResult, TaskResult
from judging.engine.verdicts import Verdict
from problems.packages.plan import Subtask, SubtaskScoring

WeightedShares = list[tuple[Fraction, Fraction]]  # each test case's points and share
SharesBySubtask = dict[int, WeightedShares]  # key 0 has the test cases outside any subtask


class SkipTracker:
    """Records case results in order, and reports which later test cases can earn no points."""

    def __init__(self, subtasks: Sequence[Subtask]) -> None:
        self._subtasks = subtasks
        self._failed_subtasks: set[int] = set()
        self._aborted_subtasks: set[int] = set()
        self._has_failed_gate = False

    def should_skip(self, subtask_number: int) -> bool:
        """Return whether to skip the next test case of `subtask_number`, which is 0 for none."""
        if self._has_failed_gate or not subtask_number:
            return self._has_failed_gate
        subtask = self._subtasks[subtask_number - 1]
        if subtask.scoring == SubtaskScoring.MIN and subtask_number in self._aborted_subtasks:
            return True
        return not self._failed_subtasks.isdisjoint(subtask.dependencies)

    def record_result(self, case: CaseResult) -> None:
        is_skipped = self.should_skip(case.subtask)
        if is_skipped or not case.verdict.is_passing:
            self._failed_subtasks.add(case.subtask)
            if not case.continues_subtask:
                self._aborted_subtasks.add(case.subtask)
            self._has_failed_gate |= case.is_gate and not is_skipped


def compute_score(result: TaskResult) -> int:
    """Return a score from 0 to FULL_SCORE, rounded half up."""
    if result.verdict == Verdict.AC:
        return FULL_SCORE
    shares = _group_shares_by_subtask(result)
    max_points = sum(points for points, _ in shares[0]) + sum(
        _to_fraction(subtask.points) for subtask in result.subtasks
    )
    earned_points = sum(points * share for points, share in shares[0]) + sum(
        _compute_subtask_points(result, shares)
    )
    if earned_points == max_points:  # every failed test case is worth 0 points
        return FULL_SCORE if max_points else 0
    # A result that lost points must not round up to FULL_SCORE.
    return min(floor(earned_points * FULL_SCORE / max_points + Fraction(1, 2)), FULL_SCORE - 1)


def build_subtask_rows(result: TaskResult) -> list[dict[str, object]]:
    earned_points = _compute_subtask_points(result, _group_shares_by_subtask(result))
    return [
        {"name": subtask.name, "points": subtask.points, "earned": float(earned)}
        for subtask, earned in zip(result.subtasks, earned_points, strict=True)
    ]


def _group_shares_by_subtask(result: TaskResult) -> SharesBySubtask:
    """Return each test case's points and share, by subtask number.

    A test case that was run, but would normally have been skipped, gets a share of 0.
    """
    skip_tracker = SkipTracker(result.subtasks)
    shares: SharesBySubtask = defaultdict(list)
    for case in result.cases:
        share = int(case.verdict == Verdict.AC) if case.share is None else case.share
        effective_share = _to_fraction(0 if skip_tracker.should_skip(case.subtask) else share)
        shares[case.subtask].append((_to_fraction(case.points), effective_share))
        skip_tracker.record_result(case)
    return shares


def _compute_subtask_points(result: TaskResult, shares: SharesBySubtask) -> list[Fraction]:
    return [
        _to_fraction(subtask.points) * _combine_shares(subtask.scoring, shares[number])
        for number, subtask in enumerate(result.subtasks, 1)
    ]


def _combine_shares(scoring: SubtaskScoring, shares: WeightedShares) -> Fraction:
    total_points = sum(points for points, _ in shares)
    if scoring == SubtaskScoring.SUM and total_points:
        return sum(points * share for points, share in shares) / Fraction(total_points)
    aggregate = max if scoring == SubtaskScoring.MAX else min
    return aggregate((share for _, share in shares), default=Fraction())


def _to_fraction(number: float) -> Fraction:
    # Convert through str, so that 0.1 is exactly 1/10 and halves round as in decimal.
    return Fraction(number) if number == int(number) else Fraction(str(number))
