import asyncio
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from judging.middleware import long_polling
from neuro_oj.server import request_priority
from neuro_oj.server.request_priority import RequestPriorityMiddleware

REFRESH_SCOPE = {"headers": [(b"x-refresh", b"1")]}


def run_requests(build_requests, wrap_application=RequestPriorityMiddleware):
    """Run the `(name, scope)` pairs concurrently. Return `(name, status)` in response order."""
    responses = []

    async def respond_slowly(scope, receive, send):
        await asyncio.sleep(0.01)
        await send({"status": 200})

    async def send_request(middleware, name, scope):
        async def record_status(message):
            if "status" in message:
                responses.append((name, message["status"]))

        await middleware({"method": "GET", "headers": [], **scope}, None, record_status)

    async def send_requests():
        middleware = wrap_application(respond_slowly)
        await asyncio.gather(*(send_request(middleware, *request) for request in build_requests()))

    with ThreadPoolExecutor(1) as pool:  # a browser test may have left an event loop in this thread
        pool.submit(asyncio.run, send_requests()).result()
    return responses


def test_foreground_requests_and_updates_overtake_queued_refreshes():
    def build_requests():
        update_event = asyncio.Event()
        asyncio.get_running_loop().call_soon(update_event.set)
        refreshes = [(index, REFRESH_SCOPE) for index in range(4)]
        return [*refreshes, ("update", {"idle_until": update_event}), ("foreground", {})]

    names = [name for name, _ in run_requests(build_requests)]
    assert set(names[:3]) == {0, "update", "foreground"}
    assert names[3:] == [1, 2, 3]


def test_refresh_returns_503_when_queue_is_full(monkeypatch):
    monkeypatch.setattr(request_priority, "MAX_QUEUE_LENGTH", 2)
    responses = run_requests(lambda: [(index, REFRESH_SCOPE) for index in range(3)])
    assert responses == [(2, 503), (0, 200), (1, 200)]


def test_shutdown_rejects_page_long_poll_and_answers_api_long_poll(monkeypatch):
    monkeypatch.setattr(long_polling, "_filter_updated_waiters", lambda waiters: [])

    def wrap_for_shutdown(application):
        inner = RequestPriorityMiddleware(application)
        outer = long_polling.LongPollMiddleware(inner)
        inner.is_shutting_down = outer.is_shutting_down = True
        return outer

    paths = {"page": f"/submissions/{uuid4()}/", "api": f"/api/v1/submissions/{uuid4()}"}
    requests = [(name, {"path": path, "query_string": b"wait=0"}) for name, path in paths.items()]
    assert run_requests(lambda: requests, wrap_for_shutdown) == [("page", 503), ("api", 200)]
