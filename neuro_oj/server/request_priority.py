"""Gives background refreshes a lower priority than the requests that users make.

A thousand auto-refreshing scoreboards can need more CPU time than a process has. Background
requests therefore run one at a time, and get only a share of the time while others are active.
"""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

from common.types import ASGIApplication, Receive, Scope, Send

REFRESH_HEADER = b"x-refresh"
BACKGROUND_TIME_SHARE = 1 / 3
BUSY_PERIOD_S = 1  # after each foreground request
MAX_TIME_SLICE_S = 0.25  # a slower request continues, but no longer blocks the queue
MAX_QUEUE_LENGTH = 5000


class QueuedRequest(NamedTuple):
    started: asyncio.Event
    finished: asyncio.Event


class RequestPriorityMiddleware:
    """Queues a GET that has `REFRESH_HEADER`, and any request with the event `scope["idle_until"]`.

    Setting that event starts the request at once. Long polling sets it when there is an update.
    """

    def __init__(self, application: ASGIApplication) -> None:
        self._application = application
        self._queue: asyncio.Queue[QueuedRequest] = asyncio.Queue(MAX_QUEUE_LENGTH)
        self._scheduler: asyncio.Task[None] | None = None
        self._busy_until = 0.0
        self.is_shutting_down = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start_event = scope.get("idle_until")
        if scope.get("method") == "GET" and REFRESH_HEADER in dict(scope["headers"]):
            start_event = start_event or asyncio.Event()
        if start_event is None:
            self._busy_until = time.monotonic() + BUSY_PERIOD_S
            await self._application(scope, receive, send)
        elif self._queue.full():
            await _send_unavailable(send)
        else:
            await self._run_queued(start_event, scope, receive, send)

    async def _run_queued(
        self, start_event: asyncio.Event, scope: Scope, receive: Receive, send: Send
    ) -> None:
        request = QueuedRequest(started=start_event, finished=asyncio.Event())
        self._queue.put_nowait(request)
        if self._scheduler is None or self._scheduler.done():
            self._scheduler = asyncio.create_task(self._process_queue())
        try:
            await request.started.wait()
            if self.is_shutting_down:
                await _send_unavailable(send)
            else:
                await self._application(scope, receive, send)
        finally:
            request.finished.set()

    async def _process_queue(self) -> None:
        while not self._queue.empty():
            request = self._queue.get_nowait()
            if request.started.is_set():
                continue
            started_at = time.monotonic()
            request.started.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(request.finished.wait(), MAX_TIME_SLICE_S)
            if (now := time.monotonic()) < self._busy_until and not self.is_shutting_down:
                await asyncio.sleep((now - started_at) * (1 / BACKGROUND_TIME_SHARE - 1))


async def _send_unavailable(send: Send) -> None:
    """Reject the request as unavailable. The page's script retries automatically."""
    await send({"type": "http.response.start", "status": 503, "headers": [(b"retry-after", b"30")]})
    await send({"type": "http.response.body", "body": b"The site is too busy to refresh pages."})
