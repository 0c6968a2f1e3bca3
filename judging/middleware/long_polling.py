"""Holds a request until its submission changes, without a thread or a database connection.

A GET whose path contains a submission's UUID may add `wait=done` or `wait=<last seen revision>`.
It is passed to Django when that condition is met, or after `LONG_POLL_TIMEOUT_S`. Permissions are
checked by the view.
"""

import asyncio
import logging
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import DatabaseError, InterfaceError, connection

from common.types import ASGIApplication, Receive, Scope, Send
from judging.extensions import get_submission_policy
from judging.models import Judgement, Submission
from judging.selectors.queue import list_unfinished_judgements
from problems.models import Problem

logger = logging.getLogger(__name__)

LONG_POLL_TIMEOUT_S = 25
MAX_WAITER_COUNT = 5000  # further requests are answered immediately
MIN_POLL_INTERVAL_S = 0.004
MAX_POLL_INTERVAL_S = 0.1
POLL_INTERVAL_PER_WAITER_S = 0.0002
UUID_PATTERN = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
WAIT_PARAMETER_PATTERN = re.compile(rb"(?:^|&)wait=(?:done|([0-9]{1,9}))(?:&|$)")


@dataclass(eq=False)
class Waiter:
    uuid: UUID
    seen_revision: int | None  # None waits until the judgement is done
    update_event: asyncio.Event = field(default_factory=asyncio.Event)
    judgement_id: int | None = None  # set by the first poll
    is_result_hidden: bool = False


class LongPollMiddleware:
    def __init__(self, application: ASGIApplication) -> None:
        self._application = application
        self._waiters: set[Waiter] = set()
        self._polling_task: asyncio.Task[None] | None = None
        self._database_executor = ThreadPoolExecutor(1)
        self._last_request_at = 0.0
        self.is_shutting_down = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (waiter := _parse_waiter(scope)) or len(self._waiters) >= MAX_WAITER_COUNT:
            await self._application(scope, receive, send)
            return
        self._add_waiter(waiter)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(waiter.update_event.wait(), LONG_POLL_TIMEOUT_S)
            # A page's request without an update gets low priority. It retries if it is rejected.
            is_idle = self.is_shutting_down or not waiter.update_event.is_set()
            if is_idle and not scope["path"].startswith("/api/"):
                scope["idle_until"] = waiter.update_event
            await self._application(scope, receive, send)
        finally:
            self._waiters.discard(waiter)

    def _add_waiter(self, waiter: Waiter) -> None:
        self._waiters.add(waiter)
        self._last_request_at = time.monotonic()
        if self._polling_task is None or self._polling_task.done():
            self._polling_task = asyncio.create_task(self._poll_database())

    async def _poll_database(self) -> None:
        """Wake the waiters that have an update. Each iteration makes one query for all of them."""
        loop = asyncio.get_running_loop()
        while waiters := list(self._waiters):
            started_at = time.monotonic()
            updated = await loop.run_in_executor(
                self._database_executor, _filter_updated_waiters, waiters
            )
            for waiter in waiters if self.is_shutting_down else updated:
                waiter.update_event.set()
                self._waiters.discard(waiter)
            # The interval grows with the newest request's age and with the number of waiters.
            # Queries take at most a fifth of the time.
            now = time.monotonic()
            age_delay_s = min((now - self._last_request_at) / 50, MAX_POLL_INTERVAL_S)
            load_delay_s = min(len(waiters) * POLL_INTERVAL_PER_WAITER_S, MAX_POLL_INTERVAL_S)
            query_delay_s = 4 * (now - started_at)
            await asyncio.sleep(max(MIN_POLL_INTERVAL_S, age_delay_s, load_delay_s, query_delay_s))


def _parse_waiter(scope: Scope) -> Waiter | None:
    if (
        scope.get("method") == "GET"
        and (wait_match := WAIT_PARAMETER_PATTERN.search(scope["query_string"]))
        and (uuid_match := UUID_PATTERN.search(scope["path"]))
    ):
        return Waiter(UUID(uuid_match[0]), int(wait_match[1]) if wait_match[1] else None)
    return None


def _filter_updated_waiters(waiters: list[Waiter]) -> list[Waiter]:
    try:
        _resolve_judgement_ids([waiter for waiter in waiters if waiter.judgement_id is None])
        # A rejudge's judgement becomes current only after it is done, so nobody waits for one.
        unfinished = list_unfinished_judgements().filter(priority__lt=Judgement.Priority.REJUDGE)
        rows = unfinished.values_list("pk", "revision", "compiled_at")
        progress_by_id: dict[int | None, list[Any]] = {pk: values for pk, *values in rows}
    except (DatabaseError, InterfaceError) as error:
        logger.error("Cannot poll for judgement updates: %s", error)
        connection.close()
        return waiters
    return [
        waiter
        for waiter in waiters
        if waiter.judgement_id not in progress_by_id
        or _has_update(waiter, *progress_by_id[waiter.judgement_id])
    ]


def _has_update(waiter: Waiter, revision: int, compiled_at: datetime | None) -> bool:
    """Return whether the judgement has changed in a way that `waiter` may see.

    A wait for a hidden result ends at compilation, since the duration of judging would reveal the
    verdict.
    """
    if waiter.is_result_hidden:
        return compiled_at is not None
    return waiter.seen_revision not in (None, revision)


def _resolve_judgement_ids(waiters: list[Waiter]) -> None:
    """Look up the judgement that each of `waiters` waits for.

    A remote site does not report compilation, so its hidden results are not waited for.
    """
    if not waiters:
        return
    submissions = Submission.all_objects.filter(uuid__in={waiter.uuid for waiter in waiters})
    is_hidden = get_submission_policy().get_hidden_result_filter()
    annotated = submissions.annotate(is_hidden=is_hidden).order_by()
    rows = annotated.exclude(is_hidden=True, problem__kind=Problem.Kind.REMOTE)
    values_by_uuid: dict[UUID, list[Any]] = {
        uuid: values for uuid, *values in rows.values_list("uuid", "judgement", "is_hidden")
    }
    for waiter in waiters:
        values = values_by_uuid.get(waiter.uuid, [None, False])
        waiter.judgement_id, waiter.is_result_hidden = values
