from django.db.models import Max, Q, QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_safe

from common.forms import get_cleaned_data
from common.pagination import get_page
from common.views import get_posted_id, report_errors
from contests.forms import ClarificationForm
from contests.models import Clarification
from contests.selectors.clarifications import list_visible_clarifications
from contests.services.clarifications import answer_question, create_announcement, create_question
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel, Enrollment


@activity_view()
def manage_clarifications(view_context: ActivityViewContext) -> HttpResponse:
    request, activity = view_context.request, view_context.activity
    if request.method == "POST":
        with report_errors(request):
            _save_clarification(view_context)
        return redirect("activity-clarifications", activity.uuid)
    clarifications = _list_clarifications(view_context).select_related("activity_problem", "author")
    if view_context.access_level >= AccessLevel.ASSISTANT:
        roster_name = Enrollment.build_name_subquery(activity.course_id, "author")
        clarifications = clarifications.annotate(name=roster_name)
    activity_problems = activity.activity_problems.select_related("problem")
    return view_context.render(
        "contests/clarification_list.html",
        page=get_page(request, clarifications),
        activity_problems=activity_problems if view_context.can_view_problems else (),
    )


@require_safe
@activity_view(processes_deadlines=False)
def get_activity_status(view_context: ActivityViewContext) -> HttpResponse:
    """Polled by activity-timer.js. It returns durations, so the browser's clock does not matter.

    `latest_message` is the Unix time of the newest answer or, for staff, unanswered question.
    """
    activity, participation = view_context.activity, view_context.participation
    if view_context.access_level >= AccessLevel.ASSISTANT:
        latest_time = Max("created_at", filter=Q(answered_at=None))
    else:
        latest_time = Max("answered_at")
    latest = _list_clarifications(view_context).aggregate(latest=latest_time)["latest"]
    remaining_s = participation.remaining_seconds if participation and participation.is_open else 0
    return JsonResponse(
        {
            "seconds_left": remaining_s,
            "seconds_to_start": max(0, (activity.starts_at - timezone.now()).total_seconds()),
            "latest_message": latest.timestamp() if latest else 0,
        }
    )


def _list_clarifications(view_context: ActivityViewContext) -> QuerySet[Clarification]:
    return list_visible_clarifications(
        view_context.activity,
        view_context.request.user,
        view_context.participation,
        view_context.access_level,
    )


def _save_clarification(view_context: ActivityViewContext) -> None:
    request, activity = view_context.request, view_context.activity
    data = get_cleaned_data(ClarificationForm(request.POST))
    activity_problem = activity.activity_problems.filter(label=data["label"]).first()
    if view_context.access_level < AccessLevel.ASSISTANT:
        create_question(view_context.participation, data["text"], activity_problem)
    elif "clarification" in request.POST:
        clarification_id = get_posted_id(request, "clarification")
        clarification = get_object_or_404(activity.clarifications, pk=clarification_id)
        answer_question(clarification, data["text"], is_public=data["is_public"])
    else:
        create_announcement(activity, data["text"], activity_problem, author=view_context.user)
