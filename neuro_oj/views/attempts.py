"""An attempt's page and its autosave endpoint. Both combine `objective` with `contests`."""

from typing import Any
from uuid import UUID

import pydantic
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.selectors.users import get_authenticated_user
from common.bounded_json import JsonTooLargeError, check_value_count
from common.views import get_client_ip, report_errors
from contests.services.late_work import discard_received_answers, store_late_answers
from contests.views.context import build_attempt_context
from objective.exceptions import AttemptClosedError, StaleAttemptError
from objective.extensions import AttemptVisibility
from objective.models import Attempt, PaperSettings
from objective.selectors.attempts import count_remaining_practice_attempts, get_answers
from objective.selectors.scores import get_best_practice_scores
from objective.selectors.visible_questions import list_visible_questions
from objective.services.answers import AnswerUpdate
from objective.services.attempts import (
    auto_submit_if_overdue,
    record_attempt_view,
    resume_attempt,
    save_answers,
    submit_attempt,
)


class SaveAnswersRequest(AnswerUpdate):
    submit: bool = False


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def attempt_detail(request: HttpRequest, uuid: UUID) -> HttpResponse:
    attempt = _get_own_attempt_or_404(request, uuid)
    if request.method == "POST":
        return _submit_form(request, attempt)
    attempt = auto_submit_if_overdue(attempt)
    activity_context = build_attempt_context(request, attempt)
    if activity_context and not activity_context["can_view_problems"]:
        return redirect(activity_context["activity"])
    if attempt.submitted_at is None:
        attempt, has_lost_answers = resume_attempt(attempt)
        if has_lost_answers:
            message = _("The paper has changed, and some of your answers were cleared. Check them.")
            messages.warning(request, message)
    context = activity_context | {"paper": attempt.paper, "attempt": attempt}
    if attempt.submitted_at is not None:
        context |= _build_review_context(attempt)
        return render(request, "objective/attempt_review.html", context)
    context |= {
        "questions": list_visible_questions(attempt, AttemptVisibility.ANSWERS),
        "server_time": timezone.now().timestamp(),
    }
    return render(request, "objective/attempt_form.html", context)


def _get_own_attempt_or_404(request: HttpRequest, uuid: UUID) -> Attempt:
    own_attempts = Attempt.objects.readable_by(request.user).filter(user=request.user.pk)
    attempt = get_object_or_404(own_attempts.select_related("paper"), uuid=uuid)
    # For an attempt in an activity, the activity decides whether the paper is still visible.
    if not (attempt.contest_id or attempt.paper.is_visible_to(request.user)):
        raise Http404
    attempt.user = get_authenticated_user(request)
    return attempt


def _build_review_context(attempt: Attempt) -> dict[str, Any]:
    user, paper = attempt.user, attempt.paper
    visibility = record_attempt_view(user, attempt)
    questions = list_visible_questions(attempt, visibility)
    context = {
        "questions": questions,
        "paper_settings": PaperSettings.for_paper(paper),
        "score": attempt.score if visibility >= AttemptVisibility.SCORE else None,
        "shows_correctness": visibility >= AttemptVisibility.CORRECTNESS,
        "correct_count": sum(question.is_correct for question in questions),
        "total_count": sum(not question.is_void for question in questions),
    }
    if not attempt.contest_id:
        context["best_score"] = get_best_practice_scores(user, [paper.pk]).get(paper.pk)
        context["remaining_attempt_count"] = count_remaining_practice_attempts(user, paper)
    return context


def _submit_form(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    """Handle a browser without JavaScript, which posts the answers as form fields."""
    try:
        update = AnswerUpdate.model_validate(
            {"revision": request.POST.get("revision"), "answers": dict(request.POST.lists())}
        )
        submit_attempt(attempt, update.answers, revision=update.revision)
    except (StaleAttemptError, pydantic.ValidationError):
        message = _("The paper has changed. Check your answers, then submit again.")
        messages.warning(request, message)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    except PermissionDenied as error:
        messages.error(request, str(error))
    return redirect(attempt)


@never_cache
@require_POST
def attempt_answers(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Save answers. The response has all saved answers, which synchronizes a second device."""
    if not request.user.is_authenticated:
        return JsonResponse({"error": "You are signed out."}, status=403)
    attempt = _get_own_attempt_or_404(request, uuid)
    try:
        check_value_count(request.body.decode(errors="replace"))
        update = SaveAnswersRequest.model_validate_json(request.body)
        return _save_posted_answers(request, attempt, update)
    except (pydantic.ValidationError, JsonTooLargeError):
        return JsonResponse({"error": "The request body is not a valid answer update."}, status=400)
    except ValidationError as error:
        return JsonResponse({"error": " ".join(error.messages)}, status=400)
    except StaleAttemptError:
        return JsonResponse({"error": "This page is out of date."}, status=409)


def _save_posted_answers(
    request: HttpRequest, attempt: Attempt, update: SaveAnswersRequest
) -> HttpResponse:
    """Save the answers in `update`, and return the autosave response.

    If `update.changed_at` is set, answers that miss an activity's deadline become late work.
    """
    try:
        attempt = save_answers(
            attempt, update.answers, revision=update.revision, changed_at=update.changed_at
        )
    except AttemptClosedError:
        if update.changed_at is None or not attempt.contest_id:
            raise
        is_late = store_late_answers(attempt, update, ip_address=get_client_ip(request))
        return _build_answers_response(attempt, status=202 if is_late else 200)
    if attempt.contest_id:
        discard_received_answers(attempt)
    if update.submit:  # in this request, since a second one could arrive after the deadline
        with report_errors(request):
            attempt = submit_attempt(attempt, {}, revision=update.revision)
    return _build_answers_response(attempt)


def _build_answers_response(attempt: Attempt, *, status: int = 200) -> HttpResponse:
    body = {
        "answers": get_answers(attempt),
        "is_closed": attempt.submitted_at is not None or attempt.is_overdue,
        "server_time": timezone.now().timestamp(),
    }
    return JsonResponse(body, status=status)
