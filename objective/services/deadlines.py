"""Attempts with a deadline. The answers saved by then are submitted automatically."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Exists, OuterRef
from django.utils import timezone

from common.db.batching import run_in_batches
from objective.models import Attempt
from objective.selectors.attempts import get_overdue_attempts
from problems.models import Problem

from .attempts import auto_submit_attempts
from .versions import get_or_create_current_version


def auto_submit_overdue_attempts(contest_id: str | None = None, user_id: int | None = None) -> None:
    attempts = get_overdue_attempts(contest_id)
    if user_id:
        attempts = attempts.filter(user=user_id)
    if paper_id_by_attempt_id := dict(attempts.values_list("pk", "paper")):
        papers = Problem.objects.filter(pk__in=set(paper_id_by_attempt_id.values()))
        versions = {paper.pk: get_or_create_current_version(paper) for paper in papers}
        run_in_batches(
            list(paper_id_by_attempt_id),
            lambda attempt_ids: auto_submit_attempts(attempt_ids, versions),
        )


def update_attempt_deadlines(contest_id: str, user_ids: Iterable[int], closes_at: datetime) -> None:
    """Set the deadline of open attempts.

    A future `closes_at` also reopens each user's last attempt if it was auto-submitted, has no
    override, and the user has not seen the answer key.
    """
    attempts = Attempt.objects.filter(contest_id=contest_id, user__in=user_ids)
    if closes_at > timezone.now():
        siblings = Attempt.objects.filter(user=OuterRef("user"), paper=OuterRef("paper"))
        has_seen_key = Exists(
            siblings.filter(has_seen_key=True, started_at__gte=OuterRef("started_at"))
        )
        has_later_attempt = Exists(siblings.filter(contest_id=contest_id, pk__gt=OuterRef("pk")))
        auto_submitted = attempts.filter(is_auto_submitted=True, overrides=None)
        auto_submitted.filter(~has_seen_key, ~has_later_attempt).update(
            submitted_at=None, score=0, is_counted=False, is_auto_submitted=False
        )
    attempts.filter(submitted_at=None).update(closes_at=closes_at)
