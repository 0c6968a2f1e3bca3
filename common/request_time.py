"""The arrival time of the current request, which decides whether it met a deadline.

The time comes from the server's clock and is passed in a context variable, so no header can set it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from .types import ASGIApplication, ASGIMessage, Receive, Scope, Send

# A client that waits for an upload slot can still change the unread part of its body. This bounds
# the time that it gains by occupying every slot from several accounts.
MAX_UPLOAD_QUEUE_CREDIT = timedelta(minutes=2)


@dataclass
class RequestTimes:
    arrived_at: datetime
    body_read_at: datetime


_current_times: ContextVar[RequestTimes] = ContextVar("current_request_times")


def get_arrival_time() -> datetime:
    """Return when the current request arrived, or the current time outside a request.

    The value is final once the request body has been read.
    """
    times = _current_times.get(None)
    return times.arrived_at if times else timezone.now()


def get_text_arrival_time() -> datetime:
    """`get_arrival_time` without the credit for an upload's queue time, for code and answers.

    They fit in a small body, for which both times agree. A client that pads them to the size of an
    upload could otherwise complete them after the deadline, when the answer key may be public.
    """
    times = _current_times.get(None)
    return times.body_read_at if times else timezone.now()


@contextmanager
def use_arrival_time(arrived_at: datetime) -> Iterator[RequestTimes]:
    times = RequestTimes(arrived_at, body_read_at=arrived_at)
    token = _current_times.set(times)
    try:
        yield times
    finally:
        _current_times.reset(token)


def delay_arrival(delay_s: float) -> None:
    """Add `delay_s` to the arrival time, for a wait that the request's own client caused."""
    if times := _current_times.get(None):
        times.arrived_at += timedelta(seconds=delay_s)


class ArrivalTimeMiddleware:
    """The outermost ASGI layer. Arrival is the time of the headers plus the wait for the body.

    Only time spent blocked on the client is added. A small body is read before any queue, so it
    arrives with its last byte. For an upload, the time in which nothing reads it does not count.
    """

    def __init__(self, application: ASGIApplication) -> None:
        self._application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with use_arrival_time(timezone.now()) as times:
            await self._application(scope, _wrap_receive(receive, times), send)


def _wrap_receive(receive: Receive, times: RequestTimes) -> Receive:
    is_complete = False

    async def receive_and_time() -> ASGIMessage:
        nonlocal is_complete
        started_s = time.monotonic()
        message = await receive()
        if message["type"] == "http.request" and not is_complete:
            is_complete = not message.get("more_body")
            times.arrived_at += timedelta(seconds=time.monotonic() - started_s)
            if message.get("body"):
                times.body_read_at = timezone.now()
                earliest_time = times.body_read_at - MAX_UPLOAD_QUEUE_CREDIT
                times.arrived_at = max(times.arrived_at, earliest_time)
        return message

    return receive_and_time
