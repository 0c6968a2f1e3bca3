"""Restricts a student who is taking an exam to an allowlist of routes.

Access is denied by default, so that a new page cannot leak anything.
"""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.models import Viewer
from common.api.errors import build_error_body
from common.types import View
from common.views import get_client_ip
from contests.models import Activity, Participation

# Allowed from any IP address.
AUTHENTICATION_ROUTES = {"account_login", "account_logout", "api-login", "api-logout"}
# Allowed only if their `uuid` argument is the exam's.
EXAM_ACTIVITY_ROUTES = {
    "activity-clarifications",
    "activity-detail",
    "activity-draft-save",
    "activity-enter",
    "activity-finish",
    "activity-problem",
    "activity-status",
    "activity-submission-detail",
    "activity-submission-list",
    "api-contest",
    "api-contest-enter",
    "api-contest-submit",
}
# Allowed because `contests.providers` limits them to the exam's problems and work.
POLICY_FILTERED_ROUTES = {
    "api-attempt-create",
    "api-attempt-detail",
    "api-language-list",
    "api-problem-detail",
    "api-problem-template",
    "api-question-list",
    "api-submission-detail",
    "api-submission-status",
    "api-test-run-create",
    "api-test-run-detail",
    "attempt-answers",
    "attempt-detail",
    "attempt-start",
    "problem-detail",
    "problem-inputs",
    "statement-image",
    "submission-artifact",
    "submission-create",
    "submission-detail",
    "submission-result",
}


class ExamLockdownMiddleware:
    """Also sets `request.exam` to the user's participation in the exam, for the base template."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        for user in _list_authenticated_users(request):
            if participation := Participation.objects.get_active_exam(user):
                vars(request)["exam"] = participation
                if denial := _get_denial_response(request, participation.activity):
                    return denial
        return self.get_response(request)


def _list_authenticated_users(request: HttpRequest) -> list[Viewer]:
    """Return the session's user and the token's, since the API view may use either."""
    users = [request.user]
    if "Authorization" in request.headers and _is_any_exam_running():
        with suppress(APIException):
            users.append(_authenticate_token(request))
    return [user for user in users if user.is_authenticated]


def _is_any_exam_running() -> bool:
    participations = Participation.objects.filter(
        activity__is_finalized=False, activity__kind=Activity.Kind.EXAM
    )
    return participations.open().exists()


def _authenticate_token(request: HttpRequest) -> Viewer:
    # Authenticating the real request would read its body and replace its user.
    stub_request = HttpRequest()
    stub_request.META, stub_request.user = request.META, AnonymousUser()
    return Request(stub_request, authenticators=APIView().get_authenticators()).user


def _get_denial_response(request: HttpRequest, exam: Activity) -> HttpResponse | None:
    """Return None if the request is allowed during `exam`."""
    try:
        match = resolve(request.path_info)
    except Resolver404:
        return None
    if match.view_name in AUTHENTICATION_ROUTES:
        return None
    ip_address = get_client_ip(request)
    if not exam.allows_ip_address(ip_address):
        message = _(
            "You are taking “%(activity)s”, which is not available from your IP address, "
            "%(ip_address)s."
        ) % {"activity": exam, "ip_address": ip_address}
        return _build_forbidden_response(request, message)
    is_exam_route = match.view_name in EXAM_ACTIVITY_ROUTES and match.kwargs["uuid"] == exam.uuid
    if is_exam_route or match.view_name in POLICY_FILTERED_ROUTES:
        return None
    message = _("The rest of the site is unavailable until you finish “%(activity)s”.")
    message %= {"activity": exam}
    if request.method != "GET" or request.path.startswith("/api/"):
        return _build_forbidden_response(request, message)
    # Only a page gets the message. A request for an icon, for example, does not.
    if request.headers.get("Sec-Fetch-Dest", "document") == "document":
        messages.info(request, message)
    return redirect(exam)


def _build_forbidden_response(request: HttpRequest, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(build_error_body("FORBIDDEN", message), status=403)
    context = {"title": _("Exam in progress"), "text": message}
    return render(request, "error.html", context, status=403)
