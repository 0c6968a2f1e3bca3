from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone

from common.time_zones import get_time_zone_names
from common.types import View

TIME_ZONE_COOKIE = "zone"


class TimeZoneMiddleware:
    """Activates the browser's time zone, which time-zone.js stores in a cookie."""

    def __init__(self, get_response: View) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        name = request.COOKIES.get(TIME_ZONE_COOKIE)
        with timezone.override(name if name and name in get_time_zone_names() else None):
            return self._get_response(request)
