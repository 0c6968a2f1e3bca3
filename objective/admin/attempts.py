"""The Attempts tab, and score overrides."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from accounts.selectors.users import get_authenticated_user
from accounts.selectors.visible_names import build_name_expression, get_visible_name
from common.pagination import get_page
from objective.models import Attempt
from objective.selectors.visible_questions import list_visible_questions
from objective.services.attempts import record_attempt_view
from objective.services.scores import override_question_score
from problems.models import Problem

from .forms import ScoreOverrideForm
from .pages import PAPER_PAGES

MAX_SEARCH_CHARS = 150


def attempt_list(request: HttpRequest, paper: Problem) -> HttpResponse:
    attempts = paper.attempts.submitted().select_related("user").defer("choices", "invalid_answers")
    if search_term := request.GET.get("q", "").strip()[:MAX_SEARCH_CHARS]:
        attempts = attempts.alias(name=build_name_expression(request.user, "user"))
        attempts = attempts.filter(name__icontains=search_term)
    return PAPER_PAGES.render(
        request,
        paper,
        "admin/objective/attempt_list.html",
        title=_("Attempts"),
        page=get_page(request, attempts),
        open_count=paper.attempts.filter(submitted_at=None).count(),
    )


def attempt_detail(request: HttpRequest, paper: Problem, attempt_id: int) -> HttpResponse:
    attempt = get_object_or_404(paper.attempts.submitted().select_related("user"), pk=attempt_id)
    if request.method == "POST":
        return _save_override(request, attempt)
    questions = list_visible_questions(attempt, record_attempt_view(request.user, attempt))
    title = _("%(student)s's attempt") % {"student": get_visible_name(attempt.user, request.user)}
    return PAPER_PAGES.render(
        request,
        paper,
        "admin/objective/attempt_detail.html",
        title=title,
        attempt=attempt,
        questions=questions,
    )


def _save_override(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    form, question_id = ScoreOverrideForm(request.POST), request.POST.get("question", "")
    if question_id not in attempt.version.scheme.index_by_question_id:
        raise Http404
    attempt_url = PAPER_PAGES.get_url("attempt", attempt.paper, attempt.pk)
    if "remove" in request.POST:
        percent, comment = None, ""
    elif form.is_valid():
        percent, comment = form.cleaned_data["percent"], form.cleaned_data["comment"]
    else:
        message = _("An override needs a percentage from 0 to 100 and a short comment.")
        messages.error(request, message)
        return redirect(attempt_url)
    author = get_authenticated_user(request)
    override_question_score(attempt, question_id, percent=percent, comment=comment, author=author)
    return redirect(f"{attempt_url}#q-{question_id}")
