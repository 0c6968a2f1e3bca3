"""Converts any exception into the API's error response."""

import logging
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.core import exceptions as django_exceptions
from django.http import Http404, HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error

from common.api.errors import ConflictError, build_error_body, get_error_code
from common.diagnostics import LimitDiagnostic, PackageError
from common.outages import is_outage
from common.rate_limits import RateLimitError
from problems.exceptions import ProblemInUseError

logger = logging.getLogger(__name__)


class FieldError(NamedTuple):
    """An item of the response's `errors` list."""

    field: str  # a dotted path, or "" for the whole request
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


@csrf_exempt
def route_not_found(request: HttpRequest) -> JsonResponse:
    return JsonResponse(build_error_body("NOT_FOUND", _("This route does not exist.")), status=404)


def handle_exception(exception: Exception, context: dict[str, Any]) -> Response:
    match exception:
        case ProblemInUseError():
            return _build_error_response(ConflictError(str(exception)))
        case PackageError():
            return _build_package_error_response(exception)
        case exceptions.ValidationError() | django_exceptions.ValidationError():
            field_errors = list(_iter_field_errors(as_serializer_error(exception)))
            return _build_validation_response(field_errors)
        case django_exceptions.SuspiciousOperation() | RecursionError():
            message = _("The request is too large or too deeply nested.")
            return _build_error_response(exceptions.ParseError(message))
        case RateLimitError():
            throttled: Any = exceptions.Throttled(detail=str(exception))
            # Set here, because passing `wait` to `Throttled` would extend the message.
            throttled.wait = exception.retry_after_s
            return _build_error_response(throttled)
        case Http404():
            return _build_error_response(exceptions.NotFound())
        case django_exceptions.PermissionDenied():
            return _build_error_response(exceptions.PermissionDenied(str(exception) or None))
        case exceptions.APIException():
            return _build_error_response(exception)
    if is_outage(exception):
        raise exception  # `OutageMiddleware` responds, as it does for pages
    body = build_error_body("INTERNAL_ERROR", _("Internal server error."))
    logger.error("Request %s failed", body["request_id"], exc_info=exception)
    return Response(body, status=500)


def _build_error_response(exception: exceptions.APIException) -> Response:
    body = build_error_body(get_error_code(exception.status_code), str(exception.detail))
    response = Response(body, status=exception.status_code)
    if challenge := getattr(exception, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    if wait_s := getattr(exception, "wait", None):
        body["retry_after"] = response["Retry-After"] = math.ceil(wait_s)
    return response


def _build_package_error_response(error: PackageError) -> Response:
    response = _build_validation_response(
        [
            FieldError(diagnostic.location or "file", diagnostic.message)
            for diagnostic in error.diagnostics
        ]
    )
    if isinstance(first := error.diagnostics[0], LimitDiagnostic):
        details = {"field": first.field, "value": first.value, "limit": first.limit}
        response.data |= {"code": "RESOURCE_LIMIT_EXCEEDED", **details}
    return response


def _build_validation_response(field_errors: list[FieldError]) -> Response:
    message = " ".join(map(str, field_errors))
    errors = [field_error._asdict() for field_error in field_errors]
    return Response(build_error_body("VALIDATION_ERROR", message, errors=errors), status=400)


def _iter_field_errors(detail: Any, field: str = "") -> Iterator[FieldError]:
    if isinstance(detail, dict):
        for key, value in detail.items():
            is_non_field = key in ("non_field_errors", django_exceptions.NON_FIELD_ERRORS)
            path = field if is_non_field else f"{field}.{key}".lstrip(".")
            yield from _iter_field_errors(value, path)
    elif isinstance(detail, list):
        for item in detail:
            yield from _iter_field_errors(item, field)
    else:
        yield FieldError(field, str(detail))
