"""A paper's page, and starting an attempt. Attempt pages are in `neuro_oj.views.attempts`."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.rate_limits import RateLimitError
from problems.models import Problem

from .extensions import PRACTICE_CONTEST_ID, AttemptVisibility
from .models import PaperSettings
from .policies import get_attempt_visibility
from .selectors.attempts import count_remaining_practice_attempts
from .selectors.papers import get_visible_paper_or_404
from .selectors.scores import get_best_practice_scores
from .services.attempts import start_attempt

MAX_LISTED_ATTEMPTS = 50


def paper_detail(request: HttpRequest, paper: Problem) -> HttpResponse:
    user = request.user
    context = {
        "paper": paper,
        "paper_settings": PaperSettings.for_paper(paper),
        "question_count": paper.questions.count(),
    }
    if user.is_authenticated:
        attempts = (
            paper.attempts.in_practice().filter(user=user).defer("choices", "invalid_answers")
        )
        context |= {
            "attempts": attempts.submitted()[:MAX_LISTED_ATTEMPTS],
            "open_attempt": attempts.filter(submitted_at=None).first(),
            "remaining_attempt_count": count_remaining_practice_attempts(user, paper),
            "best_score": get_best_practice_scores(user, [paper.pk]).get(paper.pk),
            "shows_scores": get_attempt_visibility(user, paper) >= AttemptVisibility.SCORE,
            "can_edit": user.is_staff and paper.is_editable_by(user),
        }
    return render(request, "objective/paper_detail.html", context)


def attempt_start(request: HttpRequest, reference: str) -> HttpResponse:
    paper = get_visible_paper_or_404(request.user, reference)
    if request.method != "POST" or not request.user.is_authenticated:
        return redirect(paper)
    contest_id = request.POST.get("contest_id", PRACTICE_CONTEST_ID)
    try:
        return redirect(start_attempt(request.user, paper, contest_id))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    except (RateLimitError, PermissionDenied) as error:
        messages.error(request, str(error))
    return redirect(paper)
