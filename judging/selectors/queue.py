from collections.abc import Collection

from django.db.models import Q, QuerySet

from judging.engine.languages import OUTPUT_ONLY_LANGUAGE
from judging.models import Judgement, Submission
from problems.models import Problem

IS_BUNDLE = Q(submission__problem__kind=Problem.Kind.BUNDLE)
# Remote judgements are in the same table as the others, but never use a sandbox slot.
IS_REMOTE = Q(submission__problem__kind=Problem.Kind.REMOTE)


def list_unfinished_judgements() -> QuerySet[Judgement]:
    return Judgement.objects.filter(claimable_at__isnull=False)


def list_competing_judgements(submission: Submission) -> QuerySet[Judgement]:
    """Return the queue that `submission` is in. Local and remote work are separate queues."""
    is_same_queue = IS_REMOTE if submission.problem.is_remote else ~IS_REMOTE
    return list_unfinished_judgements().filter(is_same_queue)


def get_queue_position(judgement: Judgement) -> tuple[int | None, int | None]:
    """Return the 1-based position and the queue's length. Both are None unless it is pending."""
    if judgement.state not in Judgement.PENDING_STATES:
        return None, None
    competing = list_competing_judgements(judgement.submission)
    pending = competing.filter(state__in=Judgement.PENDING_STATES)
    is_ahead = Q(priority__lt=judgement.priority) | Q(
        priority=judgement.priority, queue_order_at__lt=judgement.queue_order_at
    )
    position = pending.filter(is_ahead).count() + 1
    return position, max(position, pending.count())


def build_language_filter(language_keys: Collection[str]) -> Q:
    """Match the judgements whose language a worker with `language_keys` can run.

    This prefilters in the database. `WorkerRequirements` is the complete check.
    """
    return Q(submission__language__in=[*language_keys, OUTPUT_ONLY_LANGUAGE]) | IS_BUNDLE
