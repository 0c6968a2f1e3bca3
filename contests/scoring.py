"""Scoring rules as pure functions. This module does not import Django.

`max_points` is in whole points. Every other `points` value is in hundredths of a point, except
in `SubtaskScore`.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum
from typing import NamedTuple

from contests.late_days import count_late_days

FULL_CREDIT = 10_000
MINUTE_MS = 60_000


class ScoringRule(StrEnum):
    BEST = "best"
    LAST = "last"
    IOI = "ioi"
    ICPC = "icpc"


class AttemptOutcome(StrEnum):
    PENDING = "pending"  # not judged yet, or hidden from the viewer
    IGNORED = "ignored"  # a compile error or an internal error, which is not an attempt
    REJECTED = "rejected"
    ACCEPTED = "accepted"


class SubtaskScore(NamedTuple):
    """One element of `Judgement.subtask_rows`. The field names are the stored keys."""

    name: str
    points: float
    earned: float


class AttemptResult(NamedTuple):
    """The result of one code submission or one attempt at a paper."""

    submitted_at: datetime
    outcome: AttemptOutcome
    credit: int = 0  # in hundredths of a percent
    subtasks: Sequence[SubtaskScore] = ()
    is_internal_error: bool = False

    def as_pending(self) -> "AttemptResult":
        return AttemptResult(self.submitted_at, AttemptOutcome.PENDING)


class ScoringWindow(NamedTuple):
    """One participant's start time, deadlines and late penalty."""

    starts_at: datetime
    due_at: datetime
    closes_at: datetime
    late_penalty_percent: int = 0
    time_zone: tzinfo = UTC  # in which late days are counted

    def compute_percent_after_late_penalty(self, submitted_at: datetime) -> int:
        """Return the percentage of credit that remains after the late penalty."""
        late_day_count = count_late_days(self.due_at, submitted_at, self.time_zone)
        return max(0, 100 - late_day_count * self.late_penalty_percent)

    def compute_elapsed_ms(self, submitted_at: datetime) -> int:
        return max(0, (submitted_at - self.starts_at) // timedelta(milliseconds=1))


@dataclass(slots=True)
class ProblemResult:
    """One participant's result on one problem. `ProblemScore` stores it."""

    points: int = 0
    attempt_count: int = 0
    pending_count: int = 0
    solved_ms: int | None = None
    is_late: bool = False
    is_overridden: bool = False
    better_points: int | None = None  # see `compute_better_points`


class ScoreTotals(NamedTuple):
    """One participant's totals. `Standing` stores them."""

    ranking_score: int
    penalty: int
    last_solve_minute: int
    points: int

    @property
    def sort_key(self) -> tuple[int, int, int]:
        return -self.ranking_score, self.penalty, self.last_solve_minute


def compute_problem_result(
    attempts: Iterable[AttemptResult], rule: ScoringRule, window: ScoringWindow, *, max_points: int
) -> ProblemResult:
    """Score `attempts`, which must be in submission order."""
    result, judged = ProblemResult(), []
    for attempt in attempts:
        if attempt.submitted_at >= window.closes_at or attempt.outcome == AttemptOutcome.IGNORED:
            continue
        if attempt.outcome == AttemptOutcome.PENDING:
            result.pending_count += 1
            continue
        judged.append(attempt)
        if attempt.outcome == AttemptOutcome.ACCEPTED and rule == ScoringRule.ICPC:
            break
    result.attempt_count = len(judged)
    counted = judged[-1:] if rule == ScoringRule.LAST else judged
    if accepted := [attempt for attempt in counted if attempt.outcome == AttemptOutcome.ACCEPTED]:
        result.solved_ms = window.compute_elapsed_ms(accepted[0].submitted_at)
    if rule == ScoringRule.ICPC:
        counted = accepted
    credit = _compute_credit(counted, rule, window)
    result.points = (credit * max_points + 50) // 100
    if counted and counted[-1].submitted_at >= window.due_at:
        on_time = [attempt for attempt in counted if attempt.submitted_at < window.due_at]
        result.is_late = not on_time or _compute_credit(on_time, rule, window) < credit
    return result


def apply_override(
    result: ProblemResult,
    attempts: Iterable[AttemptResult],
    window: ScoringWindow,
    *,
    points: int,
    max_points: int,
) -> ProblemResult:
    """Return a copy of `result` with a teacher's `points`.

    Full points count as a solve. If no attempt was accepted, the solve time is that of the last
    rejected attempt, or the deadline if there is none.
    """
    result = replace(result, points=points, is_overridden=True, is_late=False)
    if not points or points < 100 * max_points:
        result.solved_ms = None
    elif result.solved_ms is None:
        rejected_times = (
            attempt.submitted_at
            for attempt in attempts
            if attempt.submitted_at < window.closes_at
            and attempt.outcome == AttemptOutcome.REJECTED
        )
        result.solved_ms = window.compute_elapsed_ms(max(rejected_times, default=window.due_at))
        result.attempt_count = max(1, result.attempt_count)
    return result


def compute_better_points(
    attempts: Sequence[AttemptResult],
    rule: ScoringRule,
    window: ScoringWindow,
    *,
    max_points: int,
    points: int,
    graded_at: datetime,
) -> int | None:
    """Return the judged points if attempts after `graded_at` beat an override of `points`."""
    earlier_attempts = [attempt for attempt in attempts if attempt.submitted_at <= graded_at]
    earlier_points, later_points, judged_points = (
        compute_problem_result(subset, rule, window, max_points=max_points).points
        for subset in (earlier_attempts, attempts[len(earlier_attempts) :], attempts)
    )
    # Under the IOI rule, a later attempt can add a subtask without scoring higher by itself.
    is_improved = later_points > points or judged_points > earlier_points
    return judged_points if is_improved and judged_points > points else None


def compute_totals(
    results: Iterable[ProblemResult], rule: ScoringRule, *, penalty_minutes: int
) -> ScoreTotals:
    results = list(results)
    points = sum(result.points for result in results)
    if rule != ScoringRule.ICPC:
        return ScoreTotals(points, 0, 0, points)
    solves = [
        (result.solved_ms // MINUTE_MS, result.attempt_count - 1)
        for result in results
        if result.solved_ms is not None
    ]
    penalty = sum(minute + rejected_count * penalty_minutes for minute, rejected_count in solves)
    last_solve_minute = max((minute for minute, _ in solves), default=0)
    return ScoreTotals(len(solves), penalty, last_solve_minute, points)


def _compute_credit(
    attempts: Sequence[AttemptResult], rule: ScoringRule, window: ScoringWindow
) -> int:
    scaled_credits = (
        _get_attempt_credit(attempt)
        * window.compute_percent_after_late_penalty(attempt.submitted_at)
        for attempt in attempts
    )
    best_credit = max(scaled_credits, default=0) // 100
    if rule == ScoringRule.IOI:
        return max(best_credit, _compute_best_subtask_credit(attempts, window))
    return best_credit


def _get_attempt_credit(attempt: AttemptResult) -> int:
    if attempt.outcome == AttemptOutcome.ACCEPTED:
        return FULL_CREDIT
    return min(attempt.credit, FULL_CREDIT)


def _compute_best_subtask_credit(attempts: Sequence[AttemptResult], window: ScoringWindow) -> int:
    """Sum the best score of each subtask.

    Attempts are combined only if they have the same subtask names and points, which can differ
    when the tests were replaced.
    """
    scores_by_layout: dict[tuple[tuple[str, float], ...], list[list[float]]] = defaultdict(list)
    for attempt in attempts:
        late_factor = window.compute_percent_after_late_penalty(attempt.submitted_at) / 100
        layout = tuple((subtask.name, subtask.points) for subtask in attempt.subtasks)
        scores = [subtask.earned * late_factor for subtask in attempt.subtasks]
        scores_by_layout[layout].append(scores)
    fractions = [
        math.fsum(map(max, zip(*score_rows, strict=True))) / total_points
        for layout, score_rows in scores_by_layout.items()
        if len(score_rows) > 1 and (total_points := math.fsum(points for _, points in layout))
    ]
    fraction = max(fractions, default=0)
    # A fraction below 1 must not round up to full credit.
    return min(round(FULL_CREDIT * fraction), FULL_CREDIT - (fraction < 1 - 1e-9))
