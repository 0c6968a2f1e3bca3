"""Submits drafts at their deadline, and again if a save that arrived in time commits later."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from common.db.batching import run_in_batches
from contests.models import (
    Activity,
    ActivityProblem,
    Draft,
    DraftRevision,
    Participation,
)
from contests.models.activity_submissions import compute_code_hash
from contests.scoring import ScoringRule
from contests.selectors.deadlines import list_overdue_drafts
from contests.services.scores import recompute_scores
from contests.services.submissions import create_activity_submission
from judging.engine.verdicts import Verdict
from judging.models import Submission
from judging.services.queue import enqueue_submission


def auto_submit_overdue_drafts(
    activity: Activity | None = None, user_id: int | None = None
) -> None:
    overdue = list_overdue_drafts(activity)
    if user_id:
        overdue = overdue.filter(participation__user=user_id)
    run_in_batches(overdue.order_by("participation").values_list("pk", flat=True), _process_drafts)


def repeat_auto_submission(drafts: QuerySet[Draft], arrived_at: datetime) -> None:
    """Reprocess each of `drafts` that was processed after `arrived_at`, the request's arrival.

    The result is then the same as if the request had committed first. Call this in the request's
    transaction.
    """
    for draft in drafts.filter(processed_at__gt=arrived_at).select_related("participation"):
        _delete_auto_submissions(draft)
        Draft.objects.filter(pk=draft.pk).update(processed_at=None)
        _process_drafts([draft.pk])
        recompute_scores(draft.participation.activity_id, [draft.participation.user_id])


def _delete_auto_submissions(draft: Draft) -> None:
    """Delete the draft's submission and its retries in other languages (same `created_at`)."""
    Submission.objects.filter(
        activity_submissions__participation=draft.participation_id,
        activity_submissions__activity_problem=draft.activity_problem_id,
        activity_submissions__is_auto_submitted=True,
        created_at__in=Submission.objects.filter(pk=draft.submission_id).values("created_at"),
    ).delete()


def build_submission(
    participation: Participation,
    activity_problem: ActivityProblem,
    *,
    language: str,
    code: str,
    created_at: datetime,
) -> Submission:
    return Submission(
        user_id=participation.user_id,
        problem=activity_problem.problem,
        language=language,
        code=code,
        created_at=created_at,
    )


def submit_for_student(
    participation: Participation, activity_problem: ActivityProblem, submission: Submission
) -> None:
    """Save and enqueue `submission` on the student's behalf. Call `recompute_scores` next."""
    submission.save()
    enqueue_submission(submission)
    create_activity_submission(submission, participation, activity_problem, is_auto_submitted=True)


def _process_drafts(draft_ids: Sequence[int]) -> None:
    user_ids_by_activity = defaultdict(set)
    drafts = list_overdue_drafts().filter(pk__in=draft_ids)
    for draft in drafts.prefetch_related("participation__activity", "activity_problem__problem"):
        participation, activity_problem = draft.participation, draft.activity_problem
        draft.processed_at, draft.submission = timezone.now(), None
        revision = _find_revision_at_deadline(draft)
        if revision and revision.code.strip() and _should_auto_submit(draft, revision):
            draft.submission = build_submission(
                participation,
                activity_problem,
                language=revision.language,
                code=revision.code,
                created_at=revision.saved_at,
            )
            submit_for_student(participation, activity_problem, draft.submission)
            user_ids_by_activity[participation.activity_id].add(participation.user_id)
        draft.save(update_fields=["processed_at", "submission"])
    for activity_id, user_ids in user_ids_by_activity.items():
        recompute_scores(activity_id, user_ids)


def _find_revision_at_deadline(draft: Draft) -> Draft | DraftRevision | None:
    """Return an earlier revision if the deadline was moved to before the last save."""
    if draft.saved_at < draft.participation.closes_at:
        return draft
    earlier = draft.revisions.exclude(number=None).filter(
        saved_at__lt=draft.participation.closes_at
    )
    return earlier.order_by("number").last()


def _should_auto_submit(draft: Draft, revision: Draft | DraftRevision) -> bool:
    """Skip duplicates. If the last attempt counts, a draft never replaces a manual submission."""
    submissions = draft.participation.activity_submissions.filter(
        activity_problem=draft.activity_problem
    )
    submissions = submissions.exclude(submission__judgement__verdict=Verdict.CE)  # not an attempt
    if draft.participation.activity.scoring_rule == ScoringRule.LAST:
        return not submissions.filter(is_auto_submitted=False).exists()
    code_hash = compute_code_hash(revision.code)
    return not submissions.filter(
        code_hash=code_hash, submission__language=revision.language
    ).exists()
