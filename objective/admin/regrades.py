"""The answer key form, and the Regrade and History tabs."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.models import Viewer
from accounts.selectors.users import get_authenticated_user
from common.jinja import render_fragment
from common.pagination import get_page
from objective.exceptions import PaperChangedError
from objective.question_markup import render_question_text
from objective.selectors.papers import get_question_number
from objective.selectors.student_names import apply_visible_names, replace_names_in_changes
from objective.services.regrades import (
    RegradePlan,
    plan_answer_key_update,
    plan_regrade,
    regrade_paper,
    update_answer_key,
)
from objective.snapshots import get_option_html
from problems.models import Problem

from .forms import AnswerKeyForm
from .pages import PAPER_PAGES

MAX_INTEGER_DIGITS = 18  # any such number fits a 64-bit column
STALE_PREVIEW_MESSAGE = gettext_lazy(
    "The paper changed after your preview, so nothing was regraded. Check the new preview."
)


def answer_key_edit(request: HttpRequest, paper: Problem, uuid: UUID) -> HttpResponse:
    question = get_object_or_404(paper.questions, uuid=uuid)
    form = AnswerKeyForm(request.POST or None, question)
    context: dict[str, Any] = {}
    if form.is_valid():
        if "apply" in request.POST:
            revision, author = _get_previewed_revision(request), get_authenticated_user(request)
            try:
                plan = update_answer_key(question, form.spec, revision=revision, author=author)
                return _redirect_after_regrade(request, paper, plan)
            except PaperChangedError:
                messages.warning(request, STALE_PREVIEW_MESSAGE)
            except ValidationError as error:
                messages.error(request, error.messages[0])
        plan = plan_answer_key_update(question, form.spec)
        context = _build_preview_context(paper, plan, request.user)
    number = get_question_number(question)
    context |= {
        "title": _("Answer key for question %(number)s") % {"number": number},
        "form": form,
        "prompt_html": render_question_text(question.prompt),
        "options": [
            (key, get_option_html(question.type, key, render_question_text(text)))
            for key, text in question.option_texts
        ],
    }
    return PAPER_PAGES.render(request, paper, "admin/objective/answer_key_form.html", **context)


def paper_regrade(request: HttpRequest, paper: Problem) -> HttpResponse:
    if request.method == "POST":
        revision, author = _get_previewed_revision(request), get_authenticated_user(request)
        try:
            plan = regrade_paper(paper, revision=revision, author=author)
            return _redirect_after_regrade(request, paper, plan)
        except PaperChangedError:
            messages.warning(request, STALE_PREVIEW_MESSAGE)
    context = _build_preview_context(paper, plan_regrade(paper), request.user)
    return PAPER_PAGES.render(
        request, paper, "admin/objective/regrade.html", title=_("Regrade"), **context
    )


def change_history(request: HttpRequest, paper: Problem) -> HttpResponse:
    changes = paper.paper_changes.select_related("author")
    selected_id = _parse_integer(request.GET.get("change", ""))
    selected_change = None if selected_id is None else changes.filter(pk=selected_id).first()
    page = get_page(request, changes)
    displayed_changes = [*page, selected_change] if selected_change else list(page)
    replace_names_in_changes(displayed_changes, request.user)
    context = {"page": page, "selected_change": selected_change}
    return PAPER_PAGES.render(
        request, paper, "admin/objective/change_history.html", title=_("History"), **context
    )


def _parse_integer(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) <= MAX_INTEGER_DIGITS else None


def _get_previewed_revision(request: HttpRequest) -> int:
    """Return -1, which matches no revision, if the parameter is missing or invalid."""
    revision = _parse_integer(request.POST.get("revision", ""))
    return -1 if revision is None else revision


def _build_preview_context(paper: Problem, plan: RegradePlan, viewer: Viewer) -> dict[str, Any]:
    attempts = apply_visible_names([change.attempt for change in plan.score_changes], viewer)
    rows = zip(attempts, (change.new_score for change in plan.score_changes), strict=True)
    increase_count = sum(new_score > attempt.score for attempt, new_score in plan.score_changes)
    return {
        "plan": plan,
        "increase_count": increase_count,
        "decrease_count": len(plan.score_changes) - increase_count,
        "rows_html": render_fragment(
            "admin/objective/score_change_rows.jinja",
            rows=sorted(rows, key=lambda row: row[0].student_name.casefold()),
            attempt_list_url=PAPER_PAGES.get_url("attempts", paper),
        ),
    }


def _redirect_after_regrade(
    request: HttpRequest, paper: Problem, plan: RegradePlan
) -> HttpResponse:
    count = len(plan.score_changes)
    message = ngettext(
        "Regraded: %(count)s score changed.", "Regraded: %(count)s scores changed.", count
    )
    messages.success(request, message % {"count": f"{count:,}"})
    return redirect(PAPER_PAGES.get_url("analysis", paper))
