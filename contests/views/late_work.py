"""The page on which staff accept or reject late work."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from common.pagination import get_page
from common.views import get_posted_id, report_errors
from contests.models import LateWork
from contests.selectors.late_work import list_changed_answers, parse_answer_update
from contests.services.late_work import review_late_work
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel, Enrollment
from objective.snapshots import format_choice


@require_http_methods(["GET", "HEAD", "POST"])
@activity_view(AccessLevel.ASSISTANT)
def manage_late_work(view_context: ActivityViewContext) -> HttpResponse:
    uploads = LateWork.objects.filter(participation__activity=view_context.activity)
    if view_context.request.method == "POST":
        _apply_decision(view_context, uploads)
        return redirect("activity-late-work", view_context.activity.uuid)
    rows = uploads.select_related(
        "participation__user", "activity_problem__problem", "attempt", "reviewer"
    ).annotate(
        name=Enrollment.build_name_subquery(view_context.activity.course_id, "participation__user"),
        is_reviewed=~Q(status=LateWork.Status.PENDING),
    )
    page = get_page(view_context.request, rows.order_by("is_reviewed", "pk"))
    return view_context.render(
        "contests/late_work_list.html", page=page, reviews=list(map(_build_review, page))
    )


def _apply_decision(view_context: ActivityViewContext, uploads: QuerySet[LateWork]) -> None:
    success_messages = {
        "accept": _("The late work was accepted."),
        "reject": _("The late work was rejected."),
    }
    decision = view_context.request.POST.get("decision", "")
    if decision not in success_messages:
        raise Http404
    late_work_id = get_posted_id(view_context.request, "late_work_id")
    with report_errors(view_context.request, success_messages[decision]):
        review_late_work(
            uploads, late_work_id, is_accepted=decision == "accept", reviewer=view_context.user
        )


def _build_review(upload: LateWork) -> dict[str, Any]:
    review: dict[str, Any] = {
        "upload": upload,
        "received_offset": _format_offset(upload.received_at, upload.participation.closes_at),
        "edited_offset": _format_offset(upload.edited_at, upload.participation.closes_at),
    }
    if upload.attempt is None:
        drafts = upload.participation.drafts.filter(activity_problem=upload.activity_problem_id)
        return review | {"draft": drafts.first()}
    changes = list_changed_answers(upload.attempt, parse_answer_update(upload))
    answer_rows = [
        (index + 1, format_choice(old_choice, question), format_choice(new_choice, question))
        for index, question, old_choice, new_choice, _changed_at in changes
    ]
    return review | {"answer_rows": answer_rows}


def _format_offset(time: datetime, deadline: datetime) -> str:
    minute_count, second_count = divmod(abs(time - deadline) // timedelta(seconds=1), 60)
    duration = f"{minute_count // 60}:{minute_count % 60:02}:{second_count:02}"
    if time < deadline:
        return _("%(duration)s before the deadline") % {"duration": duration}
    return _("%(duration)s after the deadline") % {"duration": duration}
