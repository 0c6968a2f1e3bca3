"""The Hacks tab of a contest."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from common.views import report_errors
from contests.models import Activity
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel
from hacks.forms import ContestHackSettingsForm
from hacks.models import Hack
from hacks.policies.access import ContestHackPolicy, get_contest_hack_settings
from hacks.selectors.hacks import list_top_hackers
from hacks.services.locks import lock_problem
from hacks.services.settings import save_contest_hack_settings
from hacks.views.targets import build_hack_list_context, render_target_detail, render_target_list


def build_base_context(view_context: ActivityViewContext) -> dict[str, Any]:
    if view_context.activity.kind != Activity.Kind.CONTEST:
        raise Http404
    hacks_url = reverse("contest-hack-list", args=[view_context.activity.uuid])
    return view_context.template_context | {
        "base_template": "hacks/contest_base.html",
        "hacks_url": hacks_url,
    }


@activity_view()
def hack_list(view_context: ActivityViewContext) -> HttpResponse:
    request, activity, context = (
        view_context.request,
        view_context.activity,
        build_base_context(view_context),
    )
    hack_settings, form = get_contest_hack_settings(activity), None
    if request.method == "POST":
        view_context.require_access_level(AccessLevel.MANAGER)
        form = ContestHackSettingsForm(request.POST, instance=get_contest_hack_settings(activity))
        if form.is_valid():
            save_contest_hack_settings(form.instance)
            messages.success(request, _("Saved."))
            return redirect(context["hacks_url"])
    activity_problems = (
        list(activity.activity_problems.select_related("problem"))
        if view_context.can_view_problems
        else []
    )
    labels = {
        activity_problem.problem_id: activity_problem.label
        for activity_problem in activity_problems
    }
    hacks = Hack.objects.visible_to(request.user).filter(activity=activity)
    context |= build_hack_list_context(request, hacks) | {
        "hack_settings": hack_settings,
        "form": form or ContestHackSettingsForm(instance=hack_settings),
        "activity_problems": activity_problems,
        "top_hackers": list_top_hackers(hacks, request.user),
    }
    for hack in context["page"]:
        hack.label = labels.get(hack.problem_id, "")
    return render(request, "hacks/contest_hack_list.html", context)


def _build_policy_and_context(
    view_context: ActivityViewContext, label: str
) -> tuple[ContestHackPolicy, dict[str, Any]]:
    base_context = build_base_context(view_context)
    policy = ContestHackPolicy.from_activity_problem(view_context.get_activity_problem(label))
    return policy, base_context | {
        "targets_url": policy.get_absolute_url(),
        "activity_problem": policy.activity_problem,
    }


@activity_view()
def target_list(view_context: ActivityViewContext, label: str) -> HttpResponse:
    policy, base_context = _build_policy_and_context(view_context, label)
    if view_context.request.method == "POST":
        with report_errors(view_context.request):
            lock_problem(policy, view_context.user)
        return redirect(policy.get_absolute_url())
    can_lock = policy.get_lockable_participation(view_context.request.user) is not None
    return render_target_list(view_context.request, policy, base_context | {"can_lock": can_lock})


@activity_view()
def target_detail(
    view_context: ActivityViewContext, label: str, submission_id: int
) -> HttpResponse:
    policy, base_context = _build_policy_and_context(view_context, label)
    return render_target_detail(view_context.request, policy, submission_id, base_context)
