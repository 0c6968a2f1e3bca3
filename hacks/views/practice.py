"""The Hacks tab of a problem."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from common.templatetags.stored_text import translate_stored_text
from hacks.models import Hack
from hacks.policies.access import PracticeHackPolicy
from hacks.policies.eligibility import get_eligibility_error
from hacks.selectors.hacks import list_hacks_to_add_as_tests
from hacks.services.settings import disable_practice_hacks, enable_practice_hacks
from hacks.views.moderation import add_tests_and_rejudge
from hacks.views.targets import build_hack_list_context, render_target_detail, render_target_list
from problems.models import Problem
from problems.selectors.problems import get_visible_problem


def build_base_context(request: HttpRequest, problem: Problem) -> dict[str, Any]:
    return {
        "base_template": "hacks/problem_base.html",
        "problem": problem,
        "can_edit": PracticeHackPolicy(problem).is_managed_by(request.user),
        "hacks_url": PracticeHackPolicy(problem).get_absolute_url(),
        "targets_url": reverse("problem-hack-target-list", args=[problem.display_id]),
    }


@require_safe
@never_cache
def hack_list(request: HttpRequest, reference: str) -> HttpResponse:
    policy = PracticeHackPolicy(problem := get_visible_problem(request.user, reference))
    context = build_base_context(request, problem) | {
        "denial_reason": policy.get_denial_reason(request.user)
    }
    hacks = Hack.objects.visible_to(request.user).filter(problem=problem)
    if context["can_edit"]:
        context |= {
            "is_enabled": policy.is_enabled(),
            "is_open": policy.is_open(),
            "eligibility_error": translate_stored_text(get_eligibility_error(problem)),
            "addable_hack_count": len(list_hacks_to_add_as_tests(problem, hacks)),
        }
    return render(
        request, "hacks/problem_hack_list.html", context | build_hack_list_context(request, hacks)
    )


@require_POST
@login_required
def manage_hacks(request: HttpRequest, reference: str) -> HttpResponse:
    policy = PracticeHackPolicy(problem := get_visible_problem(request.user, reference))
    if not policy.is_managed_by(request.user):
        raise PermissionDenied(_("Only the problem's setters can do this."))
    match request.POST.get("action"):
        case "add-tests":
            hacks = list_hacks_to_add_as_tests(problem, problem.hacks.all())
            subtask_by_hack = {hack: hack.subtasks[0] for hack in hacks}
            return add_tests_and_rejudge(
                request, problem, subtask_by_hack, error_url=policy.get_absolute_url()
            )
        case "enable" if reason := get_eligibility_error(problem):
            messages.error(request, translate_stored_text(reason))
        case "enable":
            enable_practice_hacks(problem)
        case "disable":
            disable_practice_hacks(problem)
    return redirect(policy.get_absolute_url())


@require_safe
@never_cache
def target_list(request: HttpRequest, reference: str) -> HttpResponse:
    problem = get_visible_problem(request.user, reference)
    return render_target_list(
        request, PracticeHackPolicy(problem), build_base_context(request, problem)
    )


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
def target_detail(request: HttpRequest, reference: str, submission_id: int) -> HttpResponse:
    problem = get_visible_problem(request.user, reference)
    return render_target_detail(
        request, PracticeHackPolicy(problem), submission_id, build_base_context(request, problem)
    )
