"""Records the changes and downloads of staff users, on the site, in the admin and in the API.

As middleware, it covers every new route by default. It stores no form values, since they include
passwords, keys and answers.
"""

import logging
from collections.abc import Iterator
from datetime import datetime

from django.db import DatabaseError
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone, translation

from accounts.models import User
from common.audit import iter_change_descriptions
from common.types import View
from operations.services.audit import create_audit_entry

logger = logging.getLogger(__name__)

UNSAFE_METHODS = ("POST", "PUT", "PATCH", "DELETE")
# View names, or URL patterns for unnamed routes. A path could match one of these by accident.
UNAUDITED_ROUTES = {
    # Actions that any student can take
    "submission-create",
    "api-test-run-create",
    "api/v1/submissions",
    "api-contest-submit",
    "attempt-detail",
    "attempt-answers",
    "api-attempt-create",
    # Previews
    "admin:problems_problem_preview",
    "admin:objective_paper_preview",
    # Authentication, which `operations.receivers` records
    "account_login",
    "account_logout",
    "api-login",
    "mfa_authenticate",
}


class AuditMiddleware:
    def __init__(self, get_response: View) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started_at = timezone.now()
        response = self._get_response(request)
        if action := _get_audited_action(request, response):
            try:
                _record_request(request, response, action, started_at)
            except DatabaseError:  # the change is committed, so the client must get its response
                logger.exception("Could not record %s %s", request.method, request.path)
        return response


def _get_audited_action(request: HttpRequest, response: HttpResponseBase) -> str:
    """Return "" for a request that is not audited."""
    if response.get("Content-Disposition", "").startswith("attachment"):
        return f"Download {request.path}"
    if request.method not in UNSAFE_METHODS:
        return ""
    match = request.resolver_match
    is_exempt = match and {match.view_name, match.route} & UNAUDITED_ROUTES
    return "" if is_exempt else f"{request.method} {request.path}"


def _record_request(
    request: HttpRequest, response: HttpResponseBase, action: str, started_at: datetime
) -> None:
    if isinstance(user := request.user, User) and user.is_staff:
        with translation.override("en"):  # stored text does not depend on the user's language
            lines = [*_iter_form_details(request), *iter_change_descriptions(user, started_at)]
        match getattr(response, "data", None):
            case {"data": {"id": object_id}}:
                lines.append(f"Id {object_id}")
        details = "\n".join(lines)
        create_audit_entry(request, user, action, status_code=response.status_code, details=details)


def _iter_form_details(request: HttpRequest) -> Iterator[str]:
    if not hasattr(request, "_files"):  # the body was rejected unread, and must stay unread
        return
    if action := request.POST.get("action"):
        selects_all = request.POST.get("select_across") == "1"
        selection = ["all that match"] if selects_all else request.POST.getlist("_selected_action")
        yield f"Action {action}: {', '.join(selection)}"
    for _, files in request.FILES.lists():
        yield from (f"Uploaded {file.name}" for file in files)
