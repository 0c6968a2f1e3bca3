"""Responds with status 503 when a request fails because the database or the storage is down."""

import sys
from http import HTTPStatus
from typing import Any

from django.core.signals import got_request_exception
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from common.api.errors import build_error_body
from common.outages import OUTAGE_MESSAGE, RETRY_AFTER_S, is_outage
from common.types import View

IS_OUTAGE_KEY = "noj.is_outage"


class OutageMiddleware:
    def __init__(self, get_response: View) -> None:
        self._get_response = get_response
        # Unlike `process_exception`, the signal also reports exceptions in inner middleware.
        got_request_exception.connect(_record_outage)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._get_response(request)
        return _render_outage(request) if request.META.get(IS_OUTAGE_KEY) else response


def _record_outage(request: HttpRequest | None, **kwargs: Any) -> None:
    if request:
        request.META[IS_OUTAGE_KEY] = is_outage(sys.exception())


def _render_outage(request: HttpRequest) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse(build_error_body("UNAVAILABLE", str(OUTAGE_MESSAGE)))
    else:  # rendered without the request, because loading its user needs the database
        context = {"title": _("Service unavailable"), "text": OUTAGE_MESSAGE}
        response = render(None, "error.html", context)
    response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
    response["Retry-After"] = RETRY_AFTER_S
    return response
