"""The hack detail page, and the download of a hack's input."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from contests.views.context import ActivityViewContext
from hacks.models import Hack
from hacks.policies.access import PracticeHackPolicy, can_moderate_hack
from hacks.policies.eligibility import get_input_digests
from hacks.policies.visibility import get_visible_hack
from hacks.selectors.fingerprints import compute_fingerprint
from hacks.services.lifecycle import DISCARDED_OUTCOMES
from hacks.views import practice
from hacks.views.contests import build_base_context
from judging.models import Submission


def _get_visible_hack_or_404(request: HttpRequest, uuid: UUID) -> Hack:
    hacks = Hack.objects.visible_to(request.user)
    related = hacks.select_related("user", "target__user", "problem", "activity")
    return get_object_or_404(related.defer("target__code"), uuid=uuid)


@require_safe
@never_cache
def hack_detail(request: HttpRequest, uuid: UUID) -> HttpResponse:
    hack = _get_visible_hack_or_404(request, uuid)
    visible_hack = get_visible_hack(request.user, hack)
    readable = Submission.objects.readable_by(request.user)
    context = _build_base_context(request, hack) | {
        "hack": hack,
        "visible_hack": visible_hack,
        "can_view_target": readable.filter(pk=hack.target_id).exists(),
    }
    if (
        not hack.is_pending
        and hack.outcome not in DISCARDED_OUTCOMES
        and can_moderate_hack(request.user, hack)
    ):
        context["moderation"] = _build_moderation_context(request, hack)
    return render(request, "hacks/hack_detail.html", context)


def _build_base_context(request: HttpRequest, hack: Hack) -> dict[str, Any]:
    """Fall back to the problem's layout for a setter who cannot see the hack's contest."""
    if hack.activity:
        with suppress(Http404):
            return build_base_context(
                ActivityViewContext.load_and_process_deadlines(
                    request, request.user, hack.activity.uuid
                )
            )
    return practice.build_base_context(request, hack.problem)


def _build_moderation_context(request: HttpRequest, hack: Hack) -> dict[str, bool]:
    return {
        "has_target_failed": hack.outcome in Hack.TARGET_FAILED_OUTCOMES,
        "is_stale": hack.fingerprint != compute_fingerprint(hack.problem),
        "is_test": hack.input_digest in get_input_digests(hack.problem.version),
        "is_setter": PracticeHackPolicy(hack.problem).is_managed_by(request.user),
    }


@require_safe
@never_cache
def download_input(request: HttpRequest, uuid: UUID) -> FileResponse:
    hack = _get_visible_hack_or_404(request, uuid)
    if not (hack.input and get_visible_hack(request.user, hack).can_view_input):
        raise Http404
    return FileResponse(hack.input.open(), as_attachment=True, filename=f"hack-{hack.pk}.in")
