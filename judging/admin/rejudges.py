"""A rejudge's page: its progress, its preview, and the buttons that apply or cancel it."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.selectors.users import get_authenticated_user
from common.admin.model_admins import DeferredJoinAdmin
from common.admin.read_only import ReadOnlyAdmin
from common.pagination import get_page
from judging.models import Judgement, Rejudge, Submission
from judging.selectors.rejudges import (
    get_rejudge_progress,
    list_rejudge_changes,
    list_visible_rejudges,
)
from judging.services.rejudges import apply_rejudge, cancel_rejudge, start_rejudge
from problems.models import Problem

# The service and the log message for each value of the form's `decision`.
ACTIONS_BY_DECISION = {
    "apply": (apply_rejudge, gettext_noop("Applied")),
    "cancel": (cancel_rejudge, gettext_noop("Canceled")),
}


def start_rejudge_and_redirect(
    request: HttpRequest, submissions: QuerySet[Submission], subject: str
) -> HttpResponse:
    try:
        rejudge = start_rejudge(
            submissions, author=get_authenticated_user(request), subject=subject
        )
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect(request.get_full_path())
    admin.site.get_model_admin(Rejudge).log_addition(request, rejudge, gettext_noop("Started"))
    return redirect(rejudge)


@admin.register(Rejudge)
class RejudgeAdmin(DeferredJoinAdmin, ReadOnlyAdmin):
    list_display = ("subject", "state", "author", "created_at")
    list_filter = ("state",)
    list_select_related = ("author",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rejudge]:
        return list_visible_rejudges(get_authenticated_user(request))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        pk = int(object_id) if object_id.isdecimal() else None
        rejudge = get_object_or_404(self.get_queryset(request), pk=pk)
        editable = Problem.objects.editable_by(request.user)
        if not request.user.is_superuser and (
            not self.has_view_permission(request)
            or rejudge.judgements.exclude(submission__problem__in=editable).exists()
        ):
            raise PermissionDenied(_("This rejudge includes problems that you can no longer edit."))
        if request.method == "POST" and (
            action := ACTIONS_BY_DECISION.get(request.POST.get("decision", ""))
        ):
            service, log_message = action
            try:
                service(rejudge)
            except ValidationError as error:
                messages.error(request, error.messages[0])
            else:
                self.log_change(request, rejudge, log_message)
            return redirect(rejudge)
        context = self.admin_site.each_context(request) | _build_preview_context(request, rejudge)
        return render(request, "admin/judging/rejudge_detail.html", context)


def _build_preview_context(request: HttpRequest, rejudge: Rejudge) -> dict[str, Any]:
    changes = list_rejudge_changes(rejudge)
    transitions = changes.values("old_verdict", "new_verdict").annotate(count=Count("pk"))
    rows = changes.select_related("submission__user", "submission__problem").defer(
        *Judgement.LARGE_FIELDS,
        "submission__code",
        "submission__problem__statement",
        "submission__problem__statement_html",
    )
    failed = rejudge.judgements.filter(has_error=True).exclude(internal_error="")
    return {
        "title": rejudge,
        "rejudge": rejudge,
        "progress": get_rejudge_progress(rejudge),
        "verdict_changes": transitions.order_by("-count", "old_verdict", "new_verdict"),
        "page": get_page(request, rows.order_by("submission_id")),
        "internal_error": failed.values_list("internal_error", flat=True).first(),
    }
