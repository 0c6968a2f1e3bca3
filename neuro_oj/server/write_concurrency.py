"""Reserves threads for reads, so that requests waiting for the write lock cannot starve them."""

import asyncio

from common.types import ASGIApplication, Receive, Scope, Send

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class WriteConcurrencyMiddleware:
    """Requests with an unsafe method wait here, in order of arrival, without holding a thread."""

    def __init__(self, application: ASGIApplication, *, max_concurrency: int) -> None:
        self._application = application
        self._semaphore = asyncio.Semaphore(max_concurrency)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] in SAFE_METHODS:
            await self._application(scope, receive, send)
        else:
            async with self._semaphore:
                await self._application(scope, receive, send)
