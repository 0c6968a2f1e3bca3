"""The editor's autosave and retry requests, and the draft history page for staff."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from common.forms import get_cleaned_data
from common.rate_limits import RateLimitError
from common.views import get_client_ip
from contests.exceptions import DeadlinePassedError, DraftConflictError
from contests.forms import DraftForm
from contests.models import ActivityProblem, Draft, Participation
from contests.services import drafts
from contests.services.drafts import build_candidate_draft
from contests.services.late_work import store_late_code
from contests.services.submission_retry import retry_submission
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel, Enrollment

CANDIDATE_FIELDS = ("language", "code", "edit_id", "sequence")
type CandidateHandler = Callable[[ActivityViewContext, Draft, dict[str, Any]], HttpResponse]


def build_draft_context(
    participation: Participation, activity_problem: ActivityProblem
) -> dict[str, Any]:
    """Return the editor's context, with the saved draft as its initial text."""
    saved_draft = participation.drafts.filter(activity_problem=activity_problem).first()
    draft = saved_draft or Draft(revision=0)
    config = build_outbox_config("activity-draft-save", participation, activity_problem)
    config |= _serialize_revision(draft)
    return {"draft_config": config} | ({"initial_solution": draft} if draft.code.strip() else {})


def build_outbox_config(
    route_name: str, participation: Participation, activity_problem: ActivityProblem
) -> dict[str, Any]:
    """Return what outbox.js needs to post code to `route_name`."""
    return {
        "url": reverse(route_name, args=[participation.activity.uuid, activity_problem.label]),
        "activity_problem_id": activity_problem.pk,
        "title": f"{participation.activity}, {activity_problem.label}",
        "server_time": timezone.now().timestamp(),
    }


@require_POST
@activity_view()
def save_draft(view_context: ActivityViewContext, label: str) -> HttpResponse:
    return _handle_posted_code(view_context, label, _save_candidate)


@require_POST
@activity_view()
def retry_failed_submission(view_context: ActivityViewContext, label: str) -> HttpResponse:
    if view_context.activity.is_exam or not view_context.request.POST.get("edited_at"):
        raise Http404
    return _handle_posted_code(view_context, label, _submit_candidate)


def _handle_posted_code(
    view_context: ActivityViewContext, label: str, handler: CandidateHandler
) -> HttpResponse:
    participation = view_context.participation
    # Late work, which has `edited_at`, is accepted after an exam's problems are hidden again.
    has_access = "edited_at" in view_context.request.POST or view_context.can_view_problems
    if not (participation and participation.has_opened and has_access):
        raise Http404
    try:
        data = get_cleaned_data(DraftForm(view_context.request.POST))
        return handler(view_context, _parse_candidate(participation, label, data), data)
    except DraftConflictError as conflict:
        text = {"language": conflict.draft.language, "code": conflict.draft.code}
        return JsonResponse(_serialize_revision(conflict.draft) | text, status=409)
    except ValidationError as error:
        return JsonResponse({"error": " ".join(error.messages)}, status=400)
    except RateLimitError as error:
        return JsonResponse({"error": str(error)}, status=429)


def _parse_candidate(participation: Participation, label: str, data: dict[str, Any]) -> Draft:
    if data["user_id"] not in (None, participation.user_id):
        raise PermissionDenied
    lookup = {"pk": data["item_id"]} if data["item_id"] else {"label": label}
    activity_problem = get_object_or_404(
        participation.activity.activity_problems.select_related("problem"), **lookup
    )
    return build_candidate_draft(
        participation, activity_problem, **{name: data[name] for name in CANDIDATE_FIELDS}
    )


def _submit_candidate(
    view_context: ActivityViewContext, candidate: Draft, data: dict[str, Any]
) -> HttpResponse:
    is_late = retry_submission(
        candidate, edited_at=data["edited_at"], ip_address=get_client_ip(view_context.request)
    )
    return HttpResponse(status=202 if is_late else 204)


def _save_candidate(
    view_context: ActivityViewContext, candidate: Draft, data: dict[str, Any]
) -> HttpResponse:
    try:
        draft = drafts.save_draft(candidate, base_revision=data["base_revision"])
    except DeadlinePassedError:
        if data["edited_at"] is None:
            raise
        is_late = store_late_code(
            candidate,
            base_revision=data["base_revision"],
            edited_at=data["edited_at"],
            ip_address=get_client_ip(view_context.request),
        )
        return HttpResponse(status=202 if is_late else 204)
    return HttpResponse(status=204, headers={"X-Draft-Revision": draft.revision})


def _serialize_revision(draft: Draft) -> dict[str, Any]:
    return {
        "revision": draft.revision,
        "edit_id": draft.edit_id,
        "sequence": draft.sequence,
        "saved_at": draft.saved_at.timestamp() if draft.revision else 0,
    }


@require_safe
@activity_view(AccessLevel.ASSISTANT)
def show_draft_history(view_context: ActivityViewContext, user_id: int) -> HttpResponse:
    activity = view_context.activity
    participations = activity.participations.annotate(
        name=Enrollment.build_name_subquery(activity.course_id, "user")
    )
    participation = get_object_or_404(participations.select_related("user"), user=user_id)
    queryset = participation.drafts.select_related("activity_problem__problem")
    participant_drafts = list(queryset.order_by("activity_problem__position"))
    label = view_context.request.GET.get("item")
    selected = [draft for draft in participant_drafts if draft.activity_problem.label == label]
    draft = next(iter(selected or participant_drafts), None)
    return view_context.render(
        "contests/draft_history.html",
        participant=participation,
        activity_problems=[other.activity_problem for other in participant_drafts],
        draft=draft,
        revisions=[draft, *draft.revisions.order_by("-saved_at", "-pk")] if draft else [],
    )
