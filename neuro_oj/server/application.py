"""The ASGI application.

Django runs as WSGI in a fixed thread pool, which bounds its database connections and avoids the
thread switches of async middleware. Static files and all queues are asynchronous.
"""

from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.handlers.wsgi import WSGIHandler
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from servestatic import ServeStaticASGI

from common.request_time import ArrivalTimeMiddleware
from common.types import ASGIApplication, Receive, Scope, Send
from judging.middleware.long_polling import LongPollMiddleware

from .request_limits import RequestLimitMiddleware
from .request_priority import RequestPriorityMiddleware
from .write_concurrency import WriteConcurrencyMiddleware

THREAD_COUNT = 20
MAX_WRITE_THREADS = 12
MAX_UPLOAD_THREADS = 8  # these count towards MAX_WRITE_THREADS
# Each block passes from a thread to the event loop, which buffers ten for a slow client.
FILE_BLOCK_BYTES = 512 * 1024


class LargeBlockWSGIHandler(WSGIHandler):
    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        response = super().get_response(request)
        if isinstance(response, FileResponse):
            response.block_size = FILE_BLOCK_BYTES
        return response


class SiteApplication:
    def __init__(self) -> None:
        # From the innermost layer to the outermost.
        handler: Any = LargeBlockWSGIHandler()
        thread_pool: Any = WSGIMiddleware(handler, workers=THREAD_COUNT)
        write_limit = WriteConcurrencyMiddleware(thread_pool, max_concurrency=MAX_WRITE_THREADS)
        request_limits = RequestLimitMiddleware(write_limit, max_uploads=MAX_UPLOAD_THREADS)
        self._request_priority = RequestPriorityMiddleware(request_limits)
        self._long_polling = LongPollMiddleware(self._request_priority)
        self._application = ArrivalTimeMiddleware(_serve_static_files(self._long_polling))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._application(scope, receive, send)

    def begin_shutdown(self) -> None:
        """Release long polls and queued refreshes, which would delay a graceful shutdown."""
        self._long_polling.is_shutting_down = self._request_priority.is_shutting_down = True


def _serve_static_files(application: ASGIApplication) -> ASGIApplication:
    static_application: Any = ServeStaticASGI(
        application, autorefresh=settings.DEBUG, add_headers_function=_add_nosniff_header
    )
    directories = [
        storage.location
        for finder in finders.get_finders()
        for storage in finder.storages.values()  # type: ignore[attr-defined]
    ]
    for directory in reversed(directories):  # of two files with one name, the last added is served
        static_application.add_files(directory, prefix=settings.STATIC_URL)
    return static_application  # type: ignore[no-any-return]


def _add_nosniff_header(headers: Any, path: str, url: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"
