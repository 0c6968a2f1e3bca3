"""Annul or rejudge a hack, or add it to the tests."""

from collections.abc import Mapping
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.selectors.users import get_authenticated_user
from common.views import get_posted_id, report_errors
from hacks.models import Hack
from hacks.policies.access import can_moderate_hack
from hacks.services.lifecycle import annul_hack, rejudge_hack
from hacks.services.problem_tests import add_hacks_as_tests
from judging.services.rejudges import start_rejudge
from problems.models import Problem

ACTIONS = {"annul": annul_hack, "rejudge": rejudge_hack}


def add_tests_and_rejudge(
    request: HttpRequest, problem: Problem, subtask_by_hack: Mapping[Hack, int], *, error_url: str
) -> HttpResponse:
    author = get_authenticated_user(request)
    try:
        warnings = add_hacks_as_tests(problem, subtask_by_hack, author=author)
        messages.success(request, _("Added to the tests."))
        for warning in warnings:
            messages.warning(request, warning)
        return redirect(
            start_rejudge(problem.submissions.all(), author=author, subject=str(problem))
        )
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(error_url)


@require_POST
@login_required
def moderate_hack(request: HttpRequest, uuid: UUID) -> HttpResponse:
    hack = get_object_or_404(Hack.objects.visible_to(request.user), uuid=uuid)
    if not can_moderate_hack(request.user, hack):
        raise PermissionDenied(_("Only the problem's setters and the contest's jury can do this."))
    action = request.POST.get("action", "")
    if action == "add-tests":
        subtask_by_hack = {hack: get_posted_id(request, "subtask")}
        return add_tests_and_rejudge(
            request, hack.problem, subtask_by_hack, error_url=hack.get_absolute_url()
        )
    if action in ACTIONS:
        with report_errors(request):
            ACTIONS[action](hack)
    return redirect(hack)
