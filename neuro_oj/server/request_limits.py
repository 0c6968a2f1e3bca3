"""Header limits, body buffering, client timeouts and upload concurrency.

Together they keep slow and oversized requests from occupying Django's threads.
"""

import asyncio
import time
from collections import deque
from contextlib import suppress
from http import HTTPStatus
from weakref import WeakValueDictionary

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from common.request_time import delay_arrival
from common.types import ASGIApplication, ASGIMessage, Receive, Scope, Send

MAX_HEADER_BYTES = 64 * 1024  # the request line and all headers
MAX_BUFFERED_BODY_BYTES = 1024 * 1024
CLIENT_TIMEOUT_S = 60  # for a whole buffered body, and for each chunk of an upload or a response
DISCARD_TIMEOUT_S = 600  # for the rest of a body whose response has been sent
MAX_UPLOADS_PER_USER = 2
# With this scope key, `BodyLimitMiddleware` only checks the limit. It accepts the request with
# status 100 and the user's ID in UPLOADER_HEADER, and neither is sent to the client.
PREFLIGHT_KEY = "noj.is_preflight"
UPLOADER_HEADER = "x-uploader"


class HeaderLimitProtocol(HttpToolsProtocol):
    """Uvicorn's protocol has no limit on the size of headers."""

    _header_bytes: int | None = 0  # None while reading a body

    def data_received(self, data: bytes | memoryview) -> None:
        if self._header_bytes is not None:
            remaining_bytes = MAX_HEADER_BYTES - self._header_bytes
            self._header_bytes += min(len(data), remaining_bytes)
            super().data_received(data[:remaining_bytes])
            data = data[remaining_bytes:]
            if data and self._header_bytes == MAX_HEADER_BYTES:
                self.send_400_response(f"The headers exceed {MAX_HEADER_BYTES // 1024} KB.")
        if data and not self.transport.is_closing():
            super().data_received(data)

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()


class RequestLimitMiddleware:
    """Buffers a small body before it gets a thread. Streams up to `max_uploads` large ones."""

    def __init__(self, application: ASGIApplication, *, max_uploads: int) -> None:
        self._application = application
        self._upload_slots = asyncio.Semaphore(max_uploads)
        self._upload_slots_by_user = WeakValueDictionary[bytes, asyncio.Semaphore]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        send = _TimeoutSender(send)
        content_length = int(dict(scope["headers"]).get(b"content-length", 0))
        if not content_length:
            await self._application(scope, receive, send)
        elif content_length <= MAX_BUFFERED_BODY_BYTES:
            await self._forward_buffered(scope, receive, send)
        else:
            exchange = _StreamedExchange(receive, send)
            await self._forward_upload(scope, exchange)
            await exchange.finish()

    async def _forward_upload(self, scope: Scope, exchange: "_StreamedExchange") -> None:
        """Check the body limit first, so that a rejected request never waits for an upload slot."""
        messages = await self._run_preflight(scope)
        if messages[0]["status"] != HTTPStatus.CONTINUE:
            for message in messages:
                await exchange.send(message)
            return
        user_id = dict(messages[0]["headers"])[UPLOADER_HEADER.encode()]
        user_slots = self._upload_slots_by_user.setdefault(
            user_id, asyncio.Semaphore(MAX_UPLOADS_PER_USER)
        )
        is_behind_own_uploads, started_s = user_slots.locked(), time.monotonic()
        async with user_slots:
            # Waiting behind the user's own uploads delays the arrival time. Otherwise the user
            # could stall them to extend a deadline.
            if is_behind_own_uploads:
                delay_arrival(time.monotonic() - started_s)
            async with self._upload_slots:
                await self._application(scope, exchange.receive, exchange.send)

    async def _run_preflight(self, scope: Scope) -> list[ASGIMessage]:
        messages: list[ASGIMessage] = []

        async def reject_read() -> ASGIMessage:
            raise ConnectionResetError("A preflight request has no body.")

        async def collect_message(message: ASGIMessage) -> None:
            messages.append(message)

        await self._application({**scope, PREFLIGHT_KEY: True}, reject_read, collect_message)
        return messages

    async def _forward_buffered(self, scope: Scope, receive: Receive, send: Send) -> None:
        chunks: deque[ASGIMessage] = deque()
        try:
            async with asyncio.timeout(CLIENT_TIMEOUT_S):
                while not chunks or chunks[-1].get("more_body"):
                    chunks.append(await _receive_chunk(receive))
        except OSError:  # includes TimeoutError
            headers = [(b"connection", b"close")]
            await send({"type": "http.response.start", "status": 408, "headers": headers})
            await send({"type": "http.response.body", "body": b"The request body is incomplete."})
            return

        async def receive_buffered() -> ASGIMessage:
            return chunks.popleft() if chunks else await receive()

        await self._application(scope, receive_buffered, send)


class _StreamedExchange:
    """Delivers a response that precedes the end of the request body.

    Browsers and most HTTP libraries read the response only after sending the whole body, and
    report a reset if the connection closes earlier. So the rest of the body is read and discarded.
    """

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._has_unread_body = True
        self._is_response_open = False

    async def receive(self) -> ASGIMessage:
        self._has_unread_body = False  # stays False after a timeout or a disconnection
        message = await _receive_chunk(self._receive)
        self._has_unread_body = message.get("more_body", False)
        return message

    async def send(self, message: ASGIMessage) -> None:
        if self._has_unread_body and message["type"] == "http.response.start":
            self._is_response_open = True
            message = {**message, "headers": [*message["headers"], (b"connection", b"close")]}
        elif self._is_response_open:
            message = {**message, "more_body": True}
        await self._send(message)

    async def finish(self) -> None:
        if not self._is_response_open:
            return
        with suppress(OSError):  # includes TimeoutError
            async with asyncio.timeout(DISCARD_TIMEOUT_S):
                while self._has_unread_body:
                    await self.receive()
        await self._send({"type": "http.response.body", "body": b""})


class _TimeoutSender:
    """Drops the rest of a response once the client has read nothing for `CLIENT_TIMEOUT_S`."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._has_timed_out = False

    async def __call__(self, message: ASGIMessage) -> None:
        if not self._has_timed_out:
            try:
                async with asyncio.timeout(CLIENT_TIMEOUT_S):
                    await self._send(message)
            except TimeoutError:
                self._has_timed_out = True


async def _receive_chunk(receive: Receive) -> ASGIMessage:
    """Raise on a disconnection, so that Django never parses a truncated form as a complete one."""
    async with asyncio.timeout(CLIENT_TIMEOUT_S):
        message = await receive()
    if message["type"] == "http.disconnect":
        raise ConnectionResetError
    return message
