"""Gives each request an ID, and records its duration in the log and the metrics."""

import logging
import time
import uuid

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from common.logging import current_request_id
from common.types import View
from operations.selectors.metrics import REQUEST_SECONDS

logger = logging.getLogger(__name__)

SLOW_REQUEST_S = 5


class RequestLoggingMiddleware:
    def __init__(self, get_response: View) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started_at, request_id = time.monotonic(), str(uuid.uuid4())
        token = current_request_id.set(request_id)
        try:
            response = self._get_response(request)
            response["X-Request-ID"] = request_id
            _record_request(request, response.status_code, time.monotonic() - started_at)
            return response
        finally:
            current_request_id.reset(token)


def _record_request(request: HttpRequest, status_code: int, duration_s: float) -> None:
    REQUEST_SECONDS.labels(f"{status_code // 100}xx").observe(duration_s)
    # Log the URL pattern, because a path may contain a secret such as a password reset key.
    route = request.resolver_match.route if request.resolver_match else "(unknown)"
    level = logging.WARNING if duration_s > SLOW_REQUEST_S else logging.DEBUG
    message = "%s /%s returned %d in %.0f ms."
    logger.log(level, message, request.method, route, status_code, 1000 * duration_s)
