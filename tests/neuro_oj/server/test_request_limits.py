import asyncio
from contextlib import ExitStack

import pytest
import requests

from neuro_oj.server import request_limits
from neuro_oj.server.request_limits import (
    MAX_BUFFERED_BODY_BYTES,
    MAX_HEADER_BYTES,
    PREFLIGHT_KEY,
    RequestLimitMiddleware,
)
from tests.support.servers import open_socket

UPLOAD_BYTES = 2 * MAX_BUFFERED_BODY_BYTES
FIRST_CHUNK = {"type": "http.request", "body": b"code=pri", "more_body": True}
parametrize_endings = pytest.mark.parametrize(
    "ending", [[], [{"type": "http.disconnect"}]], ids=["stalled", "disconnected"]
)


@pytest.fixture(autouse=True)
def _short_client_timeout(monkeypatch):
    monkeypatch.setattr(request_limits, "CLIENT_TIMEOUT_S", 0.05)


def send_request(application, chunks, *, content_length, reads_response=True):
    """Return the messages sent to a client that delivers `chunks` and then stalls."""
    messages = []

    async def receive_chunk():
        return chunks.pop(0) if chunks else await asyncio.Future()

    async def send_message(message):
        messages.append(message)
        if not reads_response:
            await asyncio.Future()

    scope = {"headers": [(b"content-length", b"%d" % content_length)]}
    middleware = RequestLimitMiddleware(application, max_uploads=1)
    asyncio.run(middleware(scope, receive_chunk, send_message))
    return messages


async def read_whole_body(scope, receive, send):
    if scope.get(PREFLIGHT_KEY):
        await send({"status": 100, "headers": [(b"x-uploader", b"1")]})
        return
    while (await receive()).get("more_body"):
        pass
    await send("The body was treated as complete.")


@parametrize_endings
def test_incomplete_small_body_returns_408(ending):
    messages = send_request(read_whole_body, [FIRST_CHUNK, *ending], content_length=100)
    assert messages[0]["status"] == 408


@parametrize_endings
def test_incomplete_upload_raises_in_application(ending):
    with pytest.raises((TimeoutError, ConnectionResetError)):
        send_request(read_whole_body, [FIRST_CHUNK, *ending], content_length=UPLOAD_BYTES)


def test_response_is_dropped_when_client_stops_reading():
    async def send_long_response(scope, receive, send):
        for index in range(1000):
            await send(index)

    assert send_request(send_long_response, [], content_length=0, reads_response=False) == [0]


def test_upload_limit_reserves_slots_for_other_users():
    running_user_ids = []

    async def stall_upload(scope, receive, send):
        if scope.get(PREFLIGHT_KEY):
            await send({"status": 100, "headers": [(b"x-uploader", scope["user_id"])]})
        else:
            running_user_ids.append(scope["user_id"])
            await asyncio.Future()

    async def start_uploads():
        middleware = RequestLimitMiddleware(stall_upload, max_uploads=4)
        headers = [(b"content-length", b"%d" % UPLOAD_BYTES)]
        scopes = [{"headers": headers, "user_id": user_id} for user_id in [b"1"] * 6 + [b"2"]]
        tasks = [asyncio.create_task(middleware(scope, None, None)) for scope in scopes]
        await asyncio.wait(tasks, timeout=0.01)
        return list(running_user_ids)

    assert asyncio.run(start_uploads()) == [b"1", b"1", b"2"]


def test_server_rejects_oversized_headers(server):
    with open_socket(server) as client:
        client.sendall(b"GET / HTTP/1.1\r\nX: ".ljust(MAX_HEADER_BYTES + 1, b"x"))
        assert client.recv(4096).startswith(b"HTTP/1.1 400")


def test_header_limit_resets_for_each_request_on_connection(server):
    with requests.Session() as session:
        for _ in range(3):
            assert session.get(f"{server.base_url}/health/live", headers={"X": "x" * 50_000}).ok


@pytest.mark.parametrize("content_length", [100, UPLOAD_BYTES])
def test_server_responds_while_clients_stall(server, content_length):
    head = "POST /api/v1/auth/login HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    with ExitStack() as stack:
        for _ in range(40):
            client = stack.enter_context(open_socket(server))
            client.sendall(f"{head}\r\nContent-Length: {content_length}\r\n\r\n{{".encode())
        assert requests.get(f"{server.base_url}/problems/", timeout=30).ok
