"""Splits large writes into short transactions, since each holds the site-wide write lock.

`run_in_batches` does the splitting. A function decorated with `batch_job` also survives a crash:
a `PendingJob` row records it until it has finished, and a worker restarts it.
"""

import logging
import math
import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from common.models import PendingJob

from .batch_sizing import TARGET_BATCH_DURATION_S, BatchSizer
from .leases import Lease, LeaseManager

logger = logging.getLogger(__name__)

# SQLite's waiting writers poll, every 25 ms at first, so a shorter pause could starve them.
MIN_PAUSE_S = 0.03
# A job stays in its caller's transaction within both of these limits.
MAX_INLINE_ITEM_COUNT = 25
INLINE_TIMEOUT_S = 0.02
CALLER_TIMEOUT_S = 5.0  # after the commit; then a worker continues the job
JOB_LEASES = LeaseManager(PendingJob, "lease_expires_at", timedelta(seconds=10), token_field=None)


class JobSuspendedError(Exception):
    """The job cannot finish within the caller's transaction or timeout."""


@dataclass(frozen=True)
class JobRun:
    lease: Lease | None  # None inside the caller's transaction
    deadline: float  # by `time.monotonic`


_current_run: ContextVar[JobRun | None] = ContextVar("current_job_run", default=None)
_functions_by_name: dict[str, Callable[..., None]] = {}
_urgent_names: set[str] = set()


def run_in_batches[Item](
    items: Sequence[Item] | QuerySet[Any, Item], process_batch: Callable[[list[Item]], object]
) -> None:
    """Call `process_batch` on consecutive slices of `items`, each in its own transaction.

    The batch size adapts to `TARGET_BATCH_DURATION_S`. A queryset is evaluated once, before the
    first batch, so `process_batch` must check again that its items still need the work.
    """
    run = _current_run.get()
    if run and run.lease is None:
        items = list(items[: MAX_INLINE_ITEM_COUNT + 1])
        if len(items) > MAX_INLINE_ITEM_COUNT:
            raise JobSuspendedError
    all_items = list(items)
    is_lock_released = not transaction.get_connection().in_atomic_block
    start, held_s, sizer = 0, 0.0, BatchSizer()
    while batch := all_items[start : start + sizer.size]:
        if run and time.monotonic() > run.deadline:
            raise JobSuspendedError
        if is_lock_released and held_s > TARGET_BATCH_DURATION_S / 2:
            time.sleep(max(MIN_PAUSE_S, held_s))
            held_s = 0.0
        duration_s = _run_batch(run, partial(process_batch, batch))
        start, held_s = start + len(batch), held_s + duration_s
        sizer.record_duration(duration_s)


def _run_batch(run: JobRun | None, process: Callable[[], object]) -> float:
    """Return the seconds for which the batch held the lock, not counting its commit."""
    token = _current_run.set(None)  # a nested `run_in_batches` is part of this batch
    try:
        with transaction.atomic():
            started_at = time.monotonic()
            process()
            if run and run.lease:
                run.lease.renew()
            return time.monotonic() - started_at
    finally:
        _current_run.reset(token)


@dataclass(frozen=True)
class BatchJob[**Parameters]:
    name: str

    def start(self, *args: Parameters.args, **arguments: Parameters.kwargs) -> None:
        """Call this in the transaction that makes the job necessary, with JSON keyword arguments.

        A small job runs in that transaction. Any other runs after the commit: in this thread for
        `CALLER_TIMEOUT_S`, and then in a worker.
        """
        assert not args, "A batch job takes only keyword arguments, which are stored by name."
        if _call_job(self.name, arguments, JobRun(None, time.monotonic() + INLINE_TIMEOUT_S)):
            return
        job = PendingJob.objects.create(
            name=self.name, arguments=arguments, lease_expires_at=Now() + JOB_LEASES.duration
        )

        def run_after_commit() -> None:
            _run_pending_job(job, JOB_LEASES.get_lease(job.pk), timeout_s=CALLER_TIMEOUT_S)

        transaction.on_commit(run_after_commit, robust=True)


def batch_job[**Parameters](
    name: str, *, is_urgent: bool = False
) -> Callable[[Callable[Parameters, None]], BatchJob[Parameters]]:
    """Register an idempotent function that writes through `run_in_batches`.

    `name` is stored, so it must not change. Import the module in its app's `AppConfig.ready`, so
    that workers register it. The job ends if the function raises `ObjectDoesNotExist`. An
    urgent job is resumed by a second thread, so it never waits for a long job of another kind.
    """

    def register_function(function: Callable[Parameters, None]) -> BatchJob[Parameters]:
        _functions_by_name[name] = function
        if is_urgent:
            _urgent_names.add(name)
        return BatchJob(name)

    return register_function


def resume_pending_jobs(*, is_urgent_only: bool = False) -> None:
    """Finish the jobs whose callers have crashed or timed out."""
    expired_jobs = JOB_LEASES.filter_expired()
    if is_urgent_only:
        expired_jobs = expired_jobs.filter(name__in=_urgent_names)
    for job in expired_jobs.order_by("lease_expires_at"):
        if lease := JOB_LEASES.acquire(job.pk):
            _run_pending_job(job, lease, timeout_s=math.inf)


def resume_urgent_jobs() -> None:
    resume_pending_jobs(is_urgent_only=True)


def _run_pending_job(job: PendingJob, lease: Lease, *, timeout_s: float) -> None:
    if _call_job(job.name, job.arguments, JobRun(lease, time.monotonic() + timeout_s)):
        lease.row.delete()
    else:
        lease.release(delay=-lease.duration)


def _call_job(name: str, arguments: dict[str, Any], run: JobRun) -> bool:
    """Return whether the job has finished."""
    token = _current_run.set(run)
    try:
        _functions_by_name[name](**arguments)
    except JobSuspendedError:
        return False
    except ObjectDoesNotExist as error:
        logger.info("Job %s ends because its object was deleted: %s", name, error)
    finally:
        _current_run.reset(token)
    return True
