from django.http import HttpRequest
from django.http.response import HttpResponseBase

from common.types import View

MONITORING_PATHS = ("/health", "/health/live", "/metrics")


class ProxyHeaderMiddleware:
    """Sets the headers that `SecurityMiddleware` and the host check read. It must precede them."""

    def __init__(self, get_response: View) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # An HTTPS site redirects only the requests that a proxy reports as plain HTTP.
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        if request.path in MONITORING_PATHS:
            # Monitors reach each machine by its IP address, and these responses contain no URLs.
            request.META |= {"HTTP_HOST": "localhost", "HTTP_X_FORWARDED_PROTO": "https"}
        return self._get_response(request)
