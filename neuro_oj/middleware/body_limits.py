"""Rejects a request by its Content-Length, before any middleware or view reads the body."""

from http import HTTPStatus

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.models import User
from common.api.errors import build_error_body, get_error_code
from common.types import View
from neuro_oj import body_limits
from neuro_oj.server.request_limits import PREFLIGHT_KEY, UPLOADER_HEADER
from problems.packages.limits import format_size


class RejectedBodyError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class BodyLimitMiddleware:
    """Must follow `AuthenticationMiddleware`. CSRF reads the body later, in `process_view`."""

    def __init__(self, get_response: View) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            uploader = _check_content_length(request)
        except RejectedBodyError as error:
            return _render_error(request, error.status, str(error))
        if request.META.get("asgi.scope", {}).get(PREFLIGHT_KEY):
            headers = {UPLOADER_HEADER: uploader.pk if uploader else ""}
            return HttpResponse(status=HTTPStatus.CONTINUE, headers=headers)
        return self._get_response(request)


def _check_content_length(request: HttpRequest) -> User | None:
    """Return the user whose limit allows the body, or None if it is within the default limit."""
    header = request.headers.get("Content-Length", "").strip()
    if not header and "Transfer-Encoding" in request.headers:  # Django would see no body
        raise RejectedBodyError(411, _("The request must have a Content-Length."))
    length = int(header) if header.isdecimal() else 0
    if length <= body_limits.DEFAULT_BODY_BYTES:
        return None
    try:
        match = resolve(request.path_info)
    except Resolver404:
        match = None
    if match is None or not body_limits.has_custom_limit(match):
        raise _build_size_error(body_limits.DEFAULT_BODY_BYTES)
    user = _authenticate_user(request)
    try:
        file_limit = body_limits.get_file_limit(match, user)
    except PermissionDenied as error:
        message = str(error) or _("You do not have permission to upload here.")
        raise RejectedBodyError(403, message) from error
    except Http404 as error:
        message = _("You cannot access this problem, or your time for it has ended.")
        raise RejectedBodyError(404, message) from error
    if request.content_type != "multipart/form-data":  # other bodies are parsed in memory
        file_limit = 0
    if length > file_limit + body_limits.TEXT_BODY_BYTES:
        raise _build_size_error(file_limit or body_limits.TEXT_BODY_BYTES)
    return user


def _authenticate_user(request: HttpRequest) -> User:
    user = request.user
    if _is_api_request(request) and "Authorization" in request.headers:
        try:
            # Not `SessionAuthentication`, whose CSRF check reads the body.
            credentials = APIView().get_authenticators()[0].authenticate(Request(request))
        except AuthenticationFailed as error:
            raise RejectedBodyError(401, str(error.detail)) from error
        user = credentials[0] if credentials else user
    if not isinstance(user, User):
        raise RejectedBodyError(401, _("You are signed out. Sign in and try again."))
    return user


def _build_size_error(limit: int) -> RejectedBodyError:
    message = _("The request is over the limit of %(limit)s.")
    return RejectedBodyError(413, message % {"limit": format_size(limit)})


def _is_api_request(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _render_error(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if _is_api_request(request) or request.headers.get("Accept") == "application/json":
        body = build_error_body(get_error_code(status), message)
        headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
        return JsonResponse(body, status=status, headers=headers)
    context = {"title": _("Request rejected"), "text": message}
    return render(request, "error.html", context, status=status)
