"""Health checks and Prometheus metrics."""

import time
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from .selectors.health import get_database_error, get_health_errors
from .selectors.metrics import render_metrics


@require_safe
@never_cache
def liveness(request: HttpRequest) -> HttpResponse:
    """Report to a load balancer whether this process can serve pages."""
    return _build_health_response({"database": get_database_error()})


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Report to a monitoring system whether every component of the site works."""
    return _build_health_response(_get_cached_health_errors(int(time.monotonic())))


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, authorization = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    has_token = token and constant_time_compare(authorization, f"Bearer {token}")
    if has_token or request.user.is_superuser:
        return HttpResponse(render_metrics(), CONTENT_TYPE_PLAIN_0_0_4)
    message = "Send NOJ_METRICS_TOKEN as a bearer token.\n"
    return HttpResponse(message, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})


@lru_cache(maxsize=1)
def _get_cached_health_errors(current_second: int) -> dict[str, str]:
    """Cache the checks by `current_second`, since anyone can request the public route."""
    return get_health_errors()


def _build_health_response(errors: dict[str, str]) -> HttpResponse:
    """Report each component as "ok" or "failing", without the messages in `errors`.

    The messages name hosts and directories, so only the admin's status page shows them.
    """
    states = {component: "failing" if error else "ok" for component, error in errors.items()}
    return JsonResponse(states, status=503 if any(errors.values()) else 200)
