import asyncio
from datetime import timedelta

import pytest
from django.utils import timezone

from common import request_time
from common.request_time import ArrivalTimeMiddleware, get_arrival_time, get_text_arrival_time
from neuro_oj.server.request_limits import (
    MAX_BUFFERED_BODY_BYTES,
    MAX_UPLOADS_PER_USER,
    PREFLIGHT_KEY,
    RequestLimitMiddleware,
)

DELAY_S = 0.05


def send_request(*, client_delay_s=0, queue_delay_s=0, is_buffered=False):
    """Return the time at which the request left the queue, and a thread's two arrival times."""
    times = {}

    async def receive_body():
        await asyncio.sleep(client_delay_s)
        return {"type": "http.request", "body": b"code"}

    async def record_times(scope, receive, send):
        if is_buffered:
            await receive()
        await asyncio.sleep(queue_delay_s)
        times["dequeued"] = timezone.now()
        if not is_buffered:
            await receive()
        times["upload"] = await asyncio.to_thread(get_arrival_time)
        times["text"] = await asyncio.to_thread(get_text_arrival_time)

    asyncio.run(ArrivalTimeMiddleware(record_times)({"headers": []}, receive_body, None))
    return times


@pytest.mark.parametrize("kind", ["upload", "text"])
def test_arrival_time_includes_wait_for_slow_body(kind):
    started_at = timezone.now()
    assert send_request(client_delay_s=DELAY_S)[kind] >= started_at + timedelta(seconds=DELAY_S)


@pytest.mark.parametrize(("kind", "is_buffered"), [("text", True), ("upload", False)])
def test_arrival_time_excludes_queue_time(kind, is_buffered):
    times = send_request(queue_delay_s=DELAY_S, is_buffered=is_buffered)
    assert times[kind] < times["dequeued"]


def test_text_arrival_time_includes_queue_time_when_body_is_unread():
    times = send_request(queue_delay_s=DELAY_S)
    assert times["text"] >= times["dequeued"]


def test_arrival_time_limits_upload_queue_credit(monkeypatch):
    credit = timedelta(seconds=DELAY_S / 5)
    monkeypatch.setattr(request_time, "MAX_UPLOAD_QUEUE_CREDIT", credit)
    times = send_request(queue_delay_s=DELAY_S)
    assert times["upload"] >= times["dequeued"] - credit


@pytest.mark.parametrize(("user_id", "is_credited"), [(b"1", False), (b"2", True)])
def test_arrival_time_credits_only_wait_for_other_users_uploads(user_id, is_credited):
    delays = []

    async def record_delay(scope, receive, send):
        if scope.get(PREFLIGHT_KEY):
            await send({"status": 100, "headers": [(b"x-uploader", scope["user_id"])]})
        else:
            delays.append(get_arrival_time() - get_text_arrival_time())
            await asyncio.sleep(DELAY_S)

    async def upload_concurrently():
        limits = RequestLimitMiddleware(record_delay, max_uploads=MAX_UPLOADS_PER_USER)
        headers = [(b"content-length", b"%d" % (2 * MAX_BUFFERED_BODY_BYTES))]
        uploader_ids = [b"1"] * MAX_UPLOADS_PER_USER + [user_id]
        scopes = [{"headers": headers, "user_id": uploader_id} for uploader_id in uploader_ids]
        await asyncio.gather(
            *(ArrivalTimeMiddleware(limits)(scope, None, None) for scope in scopes)
        )

    asyncio.run(upload_concurrently())
    assert (delays[-1] == timedelta()) == is_credited
