"""Previews and imports a spreadsheet of questions."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.selectors.users import get_authenticated_user
from common.spreadsheets.previews import TablePreview
from objective.models import QUESTION_TYPE_LABELS
from objective.question_markup import render_question_text
from objective.services.questions import append_questions, replace_questions
from objective.snapshots import get_option_html
from objective.spreadsheets.questions import QUESTION_SCHEMA, read_questions
from problems.models import Problem
from problems.packages.questions import QuestionSpec, QuestionType

from .forms import ImportModeForm
from .pages import PAPER_PAGES

MAX_PREVIEWED_QUESTIONS = 100


def question_import(request: HttpRequest, paper: Problem) -> HttpResponse:
    form, preview = ImportModeForm(request.POST), TablePreview(request, QUESTION_SCHEMA)
    specs = read_questions(preview.table, preview.diagnostics)
    if preview.check_confirmation(specs) and form.is_valid():
        is_replacing = form.cleaned_data["mode"] == "replace"
        save_questions = replace_questions if is_replacing else append_questions
        try:
            warnings = save_questions(paper, specs, author=get_authenticated_user(request))
        except ValidationError as error:
            preview.diagnostics.add_error("", "", " ".join(error.messages))
        else:
            preview.delete_upload()
            message = ngettext(
                "Imported %(count)s question.", "Imported %(count)s questions.", len(specs)
            )
            messages.success(request, message % {"count": len(specs)})
            for warning in warnings or ():
                messages.warning(request, warning)
            return redirect(PAPER_PAGES.get_url("questions", paper))
    return PAPER_PAGES.render(
        request,
        paper,
        "admin/objective/question_import.html",
        title=_("Import questions"),
        form=form,
        preview=preview,
        question_count=len(specs),
        questions=list(map(_build_question_context, specs[:MAX_PREVIEWED_QUESTIONS])),
    )


def _build_question_context(spec: QuestionSpec) -> dict[str, Any]:
    return {
        "type_label": QUESTION_TYPE_LABELS[spec.type.value],
        "weight": spec.weight,
        "prompt_html": render_question_text(spec.prompt),
        "options": [
            (
                "" if spec.type == QuestionType.JUDGE else option.key,
                get_option_html(spec.type, option.key, render_question_text(option.text)),
                option.key in spec.answer,
            )
            for option in spec.options
        ],
        "explanation_html": render_question_text(spec.explanation),
    }
