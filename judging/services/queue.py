"""The judgement queue. It is a database table, so a crash cannot lose an entry.

A worker claims a judgement by incrementing `attempt`, which gives it a lease that it must keep
renewing. After the lease expires, any worker may claim the judgement again. `attempt` is the
fencing token: every write checks it, so a worker that lost its lease cannot change anything.
Leases use the database clock, since the clocks of hosts can differ.

The functions that return a bool return False if the caller's lease was lost.
"""

import logging
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from common.celery import app
from common.db.leases import LeaseManager
from judging.models import JudgeHost, Judgement, Rejudge, Submission
from judging.results import JudgementResult, build_internal_error_result
from judging.selectors.queue import IS_REMOTE, list_competing_judgements
from judging.selectors.requirements import (
    REQUIREMENT_LOOKUPS,
    WorkerRequirements,
    get_worker_requirements,
)
from judging.services.hosts import STALE_WORKER_TIMEOUT, get_worker_name
from judging.services.statistics import recompute_statistics
from judging.signals import judgement_finished
from problems.models import ProblemVersion

logger = logging.getLogger(__name__)

WAKE_WORKER_TASK = "judging.judge_waiting"  # stored in broker messages, so it must not change
LEASE_DURATION = timedelta(seconds=settings.LEASE_SECONDS)
LEASES = LeaseManager(Judgement, expiry_field="claimable_at", duration=LEASE_DURATION)
# Each of a user's unfinished judgements adds this to the `queue_order_at` of their next one.
FAIRNESS_DELAY = timedelta(seconds=10)
# Counts the crashes and exceptions that a submission may have caused, but not outages.
MAX_FAILED_ATTEMPTS = 5

State, Priority = Judgement.State, Judgement.Priority


def wake_worker() -> None:
    try:
        app.send_task(WAKE_WORKER_TASK, ignore_result=True)
    except BrokerError as error:
        logger.warning("The broker failed; workers poll for new work every second: %s", error)


def enqueue_submission(submission: Submission) -> None:
    now = timezone.now()
    competing = list_competing_judgements(submission)
    own_count = competing.filter(
        submission__user=submission.user_id, priority=Priority.LIVE
    ).count()
    is_live = submission.is_normal or submission.is_test_run
    submission.judgement = submission.judgements.create(
        priority=Priority.LIVE if is_live else Priority.VERIFICATION,
        queue_order_at=now + own_count * FAIRNESS_DELAY,
        claimable_at=Now(),
    )
    submission.save(update_fields=["judgement"])
    # A failure here loses nothing, because workers also poll the queue.
    transaction.on_commit(wake_worker, robust=True)


def enqueue_rejudge(submission_ids: Iterable[int], rejudge: Rejudge) -> None:
    """Enqueue a new judgement for each of `submission_ids`, at the lowest priority.

    Each submission keeps its current judgement until `rejudge` is applied.
    """
    fields = {
        "rejudge": rejudge,
        "state": State.PENDING_REJUDGE,
        "priority": Priority.REJUDGE,
        "queue_order_at": timezone.now(),
        "claimable_at": Now(),
    }
    Judgement.objects.bulk_create(Judgement(submission_id=pk, **fields) for pk in submission_ids)
    transaction.on_commit(wake_worker, robust=True)


def claim_next_judgement(
    *filters: Q, accepts: Callable[[WorkerRequirements], bool] = lambda requirements: True
) -> Judgement | None:
    """Lease the first claimable judgement that matches `filters` and `accepts`."""
    ordered = LEASES.filter_expired().filter(*filters).order_by("priority", "queue_order_at", "pk")
    columns = ("pk", "attempt", "state", "submission__problem", *REQUIREMENT_LOOKUPS)
    while row := ordered.values_list(*columns).first():
        pk, attempt, state, problem_id, *requirement_values = row
        requirements = WorkerRequirements(*requirement_values)
        if not accepts(requirements):
            ordered = ordered.exclude(
                submission__problem=problem_id, submission__language=requirements.language
            )
        elif judgement := _claim_judgement(pk, attempt, state):
            return judgement
    return None


def _claim_judgement(pk: int, attempt: int, state: str) -> Judgement | None:
    has_expired_lease = state not in Judgement.PENDING_STATES
    if not LEASES.acquire(
        pk,
        attempt,
        failure_count=F("failure_count") + int(has_expired_lease),
        state=State.COMPILING,
        started_at=timezone.now(),
        case_rows=[],
        revision=F("revision") + 1,
    ):
        return None
    claimed = Judgement.objects.filter(pk=pk, attempt=attempt + 1)
    # One query, so that the limits and the tests come from the same snapshot.
    return claimed.select_related(
        "submission__problem__version", "submission__problem__evaluation"
    ).first()


def renew_lease(judgement: Judgement, **fields: Any) -> bool:
    """Extend the lease, and write `fields` in the same update."""
    if "state" in fields:
        fields["revision"] = F("revision") + 1
    return LEASES.get_lease(judgement.pk, judgement.attempt).renew(**fields)


def release_judgement(judgement: Judgement, *, delay: timedelta = timedelta()) -> bool:
    """Return `judgement` to the queue with its `failure_count`, claimable after `delay`."""
    return LEASES.get_lease(judgement.pk, judgement.attempt).release(
        delay,
        state=State.PENDING_REJUDGE if judgement.is_rejudge else State.PENDING,
        failure_count=judgement.failure_count,
        case_rows=[],
        revision=F("revision") + 1,
    )


@transaction.atomic
def finish_judgement(
    judgement: Judgement, result: JudgementResult, *, version: ProblemVersion | None = None
) -> bool:
    """Store `result`, and the problem `version` that produced it, if any."""
    fields = result.get_fields() | ({"version": version} if version else {})
    lease = LEASES.get_lease(judgement.pk, judgement.attempt)
    if not lease.end(
        state=State.DONE, finished_at=timezone.now(), revision=F("revision") + 1, **fields
    ):
        return False
    if judgement.submission.is_normal and not judgement.is_rejudge:
        recompute_statistics([judgement.submission_id])
    if judgement.priority == Priority.LIVE:
        _postpone_user_judgements(judgement)
    judgement_finished.send(Judgement, judgement=judgement)
    return True


def fail_judgement(judgement: Judgement, internal_error: str) -> None:
    """End `judgement` with the verdict IE."""
    logger.error("%s ended as IE. %s", judgement.submission, internal_error)
    result = build_internal_error_result(f"{internal_error} (Worker {get_worker_name()}.)")
    finish_judgement(judgement, result)


def fail_unsupported_judgements() -> None:
    """End as IE the long-pending judgements whose requirements no worker meets."""
    capabilities = list(JudgeHost.objects.values_list("languages", "images"))

    def is_unsupported(requirements: WorkerRequirements) -> bool:
        return not any(requirements.are_met_by(*capability) for capability in capabilities)

    is_overdue = Q(claimable_at__lt=Now() - STALE_WORKER_TIMEOUT)
    while judgement := claim_next_judgement(is_overdue, ~IS_REMOTE, accepts=is_unsupported):
        fail_judgement(judgement, f"No worker has {get_worker_requirements(judgement)}.")


def _postpone_user_judgements(judgement: Judgement) -> None:
    """Delay the user's pending judgements by the duration of `judgement`.

    One user's slow submissions then cannot starve other users.
    """
    assert judgement.started_at is not None
    competing = list_competing_judgements(judgement.submission)
    pending = competing.filter(priority=Priority.LIVE, state=State.PENDING)
    own = pending.filter(submission__user=judgement.submission.user_id)
    own.update(queue_order_at=F("queue_order_at") + (timezone.now() - judgement.started_at))
