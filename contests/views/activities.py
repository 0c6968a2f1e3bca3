"""The contest list and an activity's overview page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.policies import is_setter
from common.pagination import get_page
from contests.policies.access import can_register, can_start_virtual
from contests.selectors.activities import list_visible_contests
from contests.selectors.compile_errors import list_uncorrected_compile_errors
from contests.selectors.receipts import build_receipt
from contests.selectors.reports import build_participation_report
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel
from judging.models import Solve
from problems.models import Problem

MAX_SUGGESTION_COUNT = 300


@require_safe
def list_contests(request: HttpRequest) -> HttpResponse:
    page = get_page(request, list_visible_contests(request.user))
    context = {"page": page, "can_create": is_setter(request.user)}
    return render(request, "contests/contest_list.html", context)


@require_safe
@activity_view()
def show_activity(view_context: ActivityViewContext) -> HttpResponse:
    activity, participation = view_context.activity, view_context.participation
    user, is_staff = view_context.request.user, view_context.access_level >= AccessLevel.ASSISTANT
    context: dict[str, Any] = {
        "can_register": not participation and not is_staff and can_register(activity),
        "can_start_virtual": not is_staff and can_start_virtual(activity, participation),
        "receipt": build_receipt(participation),
    }
    if view_context.can_view_problems:
        context["report"] = build_participation_report(activity, participation, is_for_staff=False)
    elif participation:
        context["compile_errors"] = list_uncorrected_compile_errors(participation)
    if activity.is_finalized and user.is_authenticated:
        solves = Solve.objects.filter(user=user, problem__activity_problems__activity=activity)
        context["solved_problem_ids"] = set(solves.values_list("problem", flat=True))
    if view_context.access_level >= AccessLevel.MANAGER:
        unused = Problem.objects.editable_by(user).exclude(activity_problems__activity=activity)
        newest = unused.only("type", "number", "title").order_by("-pk")
        context["suggested_problems"] = newest[:MAX_SUGGESTION_COUNT]
    return view_context.render("contests/activity_detail.html", **context)
