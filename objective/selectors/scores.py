from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Max, QuerySet

from accounts.models import Viewer
from objective.extensions import AttemptVisibility
from objective.models import Attempt, ScoreOverride
from objective.policies import AttemptVisibilityResolver
from problems.models import Problem

OverridePercents = dict[str, int]  # by question ID


class AttemptSummary(NamedTuple):
    """A submitted attempt. It is cheaper to load for a whole course than the model."""

    pk: int
    student_name: str
    version_id: int
    choices: list[int]
    score: int
    is_counted: bool
    overrides: OverridePercents


def get_best_practice_scores(user: Viewer, paper_ids: Iterable[int]) -> dict[int, int]:
    """Return hundredths by paper ID, for the papers whose scores `user` may see now."""
    if not user.is_authenticated:
        return {}
    attempts = Attempt.objects.submitted().in_practice()
    attempts = attempts.filter(user=user, paper__in=list(paper_ids))
    best_scores = dict(attempts.order_by().values_list("paper").annotate(Max("score")))
    if not best_scores:
        return {}
    resolver = AttemptVisibilityResolver(user, best_scores)
    return {
        paper_id: score
        for paper_id, score in best_scores.items()
        if resolver.get_visibility(paper_id) >= AttemptVisibility.SCORE
    }


def get_override_percents(queryset: QuerySet[ScoreOverride]) -> dict[int, OverridePercents]:
    """Group `queryset` by attempt ID. Any other attempt ID maps to an empty dictionary."""
    overrides: dict[int, OverridePercents] = defaultdict(dict)
    rows = queryset.values_list("attempt", "question_id", "percent")
    for attempt_id, question_id, percent in rows:
        overrides[attempt_id][question_id] = percent
    return overrides


def list_attempt_summaries(paper: Problem, *, counted_only: bool = False) -> list[AttemptSummary]:
    """Return the submitted attempts, oldest first, in two queries."""
    overrides = get_override_percents(ScoreOverride.objects.filter(attempt__paper=paper))
    attempts = paper.attempts.filter(is_counted=True) if counted_only else paper.attempts.all()
    attempts = attempts.submitted().order_by("pk")
    rows = attempts.values_list("pk", "user__username", "version", "choices", "score", "is_counted")
    return [AttemptSummary(*row, overrides[row[0]]) for row in rows]


def list_best_counted_attempts(paper: Problem) -> list[AttemptSummary]:
    """Return each student's best attempt from before they saw the answer key."""
    best_attempts: dict[str, AttemptSummary] = {}
    for attempt in list_attempt_summaries(paper, counted_only=True):
        best_attempt = best_attempts.get(attempt.student_name)
        if best_attempt is None or attempt.score > best_attempt.score:
            best_attempts[attempt.student_name] = attempt
    return list(best_attempts.values())
