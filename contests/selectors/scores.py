"""Loads attempts and grade overrides, and scores them by an activity's rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from contests.models import (
    Activity,
    ActivitySubmission,
    GradeOverride,
    Participation,
    get_activity_attempts,
)
from contests.scoring import (
    FULL_CREDIT,
    AttemptOutcome,
    AttemptResult,
    ProblemResult,
    ScoreTotals,
    ScoringRule,
    ScoringWindow,
    SubtaskScore,
    apply_override,
    compute_better_points,
    compute_problem_result,
    compute_totals,
)
from judging.engine.verdicts import Verdict
from judging.models import Judgement
from problems.models import Problem

# One participant's data, keyed by `ActivityProblem.pk`.
type AttemptsByProblem = Mapping[int, Sequence[AttemptResult]]
type OverridesByProblem = Mapping[int, GradeOverride]
type ResultsByProblem = dict[int, ProblemResult]
type AttemptRow = tuple[int, int, AttemptResult]  # user ID, activity problem ID, result

RESULT_FIELDS = tuple(field.name for field in fields(ProblemResult))
OUTCOME_BY_VERDICT = {
    "": AttemptOutcome.PENDING,
    Verdict.CE: AttemptOutcome.IGNORED,
    Verdict.IE: AttemptOutcome.IGNORED,
    Verdict.AC: AttemptOutcome.ACCEPTED,
}


class ScoreCalculator:
    def __init__(self, activity: Activity) -> None:
        self.activity, self._rule = activity, ScoringRule(activity.scoring_rule)
        columns = ("pk", "points", "problem", "problem__kind")
        rows = list(activity.activity_problems.values_list(*columns))
        self._max_points = {pk: points for pk, points, _, _ in rows}
        self._id_by_paper = {
            paper_id: pk for pk, _, paper_id, kind in rows if kind == Problem.Kind.PAPER
        }
        self._ungrouped_points_by_version: dict[int | None, float] = {}

    def load_attempts(
        self, participations: QuerySet[Participation]
    ) -> dict[int, AttemptsByProblem]:
        """Return the attempts by user ID, in submission order."""
        attempts: dict[int, Any] = defaultdict(lambda: defaultdict(list))
        for iter_rows in (self._iter_code_attempts, self._iter_paper_attempts):
            for user_id, activity_problem_id, attempt in iter_rows(participations):
                attempts[user_id][activity_problem_id].append(attempt)
        return attempts

    def load_overrides(
        self, participations: QuerySet[Participation]
    ) -> dict[int, dict[int, GradeOverride]]:
        """Return the overrides that have points, by participation ID."""
        overrides: dict[int, dict[int, GradeOverride]] = defaultdict(dict)
        rows = GradeOverride.objects.filter(participation__in=participations, points__isnull=False)
        rows = rows.select_related("activity_problem")
        for override in rows.defer("comment", "activity_problem__starter_code"):
            overrides[override.participation_id][override.activity_problem_id] = override
        return overrides

    def build_window(self, participation: Participation) -> ScoringWindow:
        return ScoringWindow(
            starts_at=participation.started_at or self.activity.starts_at,
            due_at=participation.due_at,
            closes_at=participation.closes_at,
            late_penalty_percent=self.activity.late_penalty_percent,
            time_zone=ZoneInfo(self.activity.time_zone),
        )

    def compute_results(
        self, attempts: AttemptsByProblem, window: ScoringWindow, overrides: OverridesByProblem
    ) -> ResultsByProblem:
        """Return one participant's result for each problem.

        Omit the problems that have no judged or pending attempt and no override.
        """
        results = {}
        for pk, problem_attempts in attempts.items():
            result = compute_problem_result(
                problem_attempts, self._rule, window, max_points=self._max_points[pk]
            )
            if result.attempt_count or result.pending_count:
                results[pk] = result
        for pk, override in overrides.items():
            judged_result, problem_attempts = results.get(pk, ProblemResult()), attempts.get(pk, ())
            points, max_points = override.scaled_points or 0, self._max_points[pk]
            results[pk] = apply_override(
                judged_result, problem_attempts, window, points=points, max_points=max_points
            )
            results[pk].better_points = compute_better_points(
                problem_attempts,
                self._rule,
                window,
                max_points=max_points,
                points=points,
                graded_at=override.graded_at,
            )
        return results

    def compute_public_results(
        self, attempts: AttemptsByProblem, window: ScoringWindow, overrides: OverridesByProblem
    ) -> ResultsByProblem:
        """Treat hidden attempts as pending, and ignore hidden overrides."""
        public_attempts = {
            pk: [
                attempt.as_pending()
                if self._is_frozen_or_hidden(pk, attempt.submitted_at)
                else attempt
                for attempt in problem_attempts
            ]
            for pk, problem_attempts in attempts.items()
        }
        public_overrides = {
            pk: override
            for pk, override in overrides.items()
            if not self._is_frozen_or_hidden(pk, override.graded_at)
        }
        return self.compute_results(public_attempts, window, public_overrides)

    def compute_totals(self, results: ResultsByProblem) -> ScoreTotals:
        counted = (result for pk, result in results.items() if self._max_points[pk])
        return compute_totals(counted, self._rule, penalty_minutes=self.activity.penalty_minutes)

    def _is_frozen_or_hidden(self, activity_problem_id: int, event_time: datetime) -> bool:
        """Whether the public scoreboard hides an attempt or override made at `event_time`."""
        activity, is_paper = self.activity, activity_problem_id in self._id_by_paper.values()
        shows_results = activity.counts_as_practice if is_paper else activity.shows_verdicts
        return not shows_results or activity.is_after_freeze(event_time)

    def _iter_code_attempts(self, participations: QuerySet[Participation]) -> Iterator[AttemptRow]:
        judgement_fields = ["verdict", "credit"]
        if self._rule == ScoringRule.IOI:
            judgement_fields += ["subtask_rows", "version", "pk"]
        submissions = ActivitySubmission.objects.filter(participation__in=participations)
        submissions = submissions.order_by("submission__created_at", "submission_id")
        rows: Iterable[Any] = submissions.values_list(
            *("participation__user", "activity_problem", "submission__created_at"),
            *(f"submission__judgement__{name}" for name in judgement_fields),
        )
        for user_id, activity_problem_id, submitted_at, verdict, credit, *ioi_values in rows:
            has_subtasks = ioi_values and ioi_values[0]
            subtasks = self._build_subtask_scores(credit, *ioi_values) if has_subtasks else ()
            outcome = OUTCOME_BY_VERDICT.get(verdict, AttemptOutcome.REJECTED)
            attempt = AttemptResult(submitted_at, outcome, credit, subtasks, verdict == Verdict.IE)
            yield user_id, activity_problem_id, attempt

    def _iter_paper_attempts(self, participations: QuerySet[Participation]) -> Iterator[AttemptRow]:
        attempts = get_activity_attempts(self.activity).filter(
            paper__in=self._id_by_paper, user__in=participations.values("user"), is_counted=True
        )
        attempts = attempts.order_by("submitted_at", "pk")
        rows: Iterable[Any] = attempts.values_list("user", "paper", "submitted_at", "score")
        for user_id, paper_id, submitted_at, credit in rows:
            outcome = AttemptOutcome.ACCEPTED if credit == FULL_CREDIT else AttemptOutcome.REJECTED
            yield user_id, self._id_by_paper[paper_id], AttemptResult(submitted_at, outcome, credit)

    def _build_subtask_scores(
        self,
        credit: int,
        subtask_rows: list[dict[str, Any]],
        version_id: int | None,
        judgement_id: int,
    ) -> list[SubtaskScore]:
        """Test cases that belong to no subtask form one additional, unnamed subtask."""
        subtasks = [SubtaskScore(**row) for row in subtask_rows]
        if ungrouped_points := self._get_ungrouped_points(version_id, judgement_id):
            total_points = ungrouped_points + sum(subtask.points for subtask in subtasks)
            total_earned = credit / FULL_CREDIT * total_points
            earned = max(0, total_earned - sum(subtask.earned for subtask in subtasks))
            subtasks.append(SubtaskScore("", ungrouped_points, earned))
        return subtasks

    def _get_ungrouped_points(self, version_id: int | None, judgement_id: int) -> float:
        cache = self._ungrouped_points_by_version
        if version_id is None or version_id not in cache:
            cases = Judgement.objects.only("case_rows").get(pk=judgement_id).cases
            cache[version_id] = sum(case.points for case in cases if not case.subtask)
        return cache[version_id]
