"""The Questions tab and the question editor."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.selectors.users import get_authenticated_user
from common.spreadsheets.responses import build_download_response
from objective.models import Question
from objective.question_markup import render_question_text
from objective.selectors.papers import get_question_number
from objective.services.questions import delete_question, reorder_questions, save_question
from objective.services.regrades import is_regrade_needed
from objective.spreadsheets.exports import TEMPLATE_ROWS, iter_question_rows
from problems.models import Problem
from problems.packages.questions import QuestionType

from .forms import QuestionForm, QuestionUploadForm
from .pages import PAPER_PAGES
from .question_import import question_import


def question_list(request: HttpRequest, paper: Problem) -> HttpResponse:
    is_post = request.method == "POST"
    form = QuestionUploadForm(request.POST, request.FILES) if is_post else QuestionUploadForm()
    if "upload" in request.POST or form.is_valid():
        return question_import(request, paper)
    return PAPER_PAGES.render(
        request,
        paper,
        "admin/objective/question_list.html",
        title=_("Questions"),
        form=form,
        questions=paper.questions.all(),
        is_regrade_needed=is_regrade_needed(paper),
    )


@require_POST
def question_reorder(request: HttpRequest, paper: Problem) -> HttpResponse:
    # One field holds all IDs, since Django rejects a request with over 1,000 fields.
    question_ids = request.POST.get("order", "").split()
    try:
        reorder_questions(paper, question_ids, author=get_authenticated_user(request))
        messages.success(request, _("The question order was saved."))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect(PAPER_PAGES.get_url("questions", paper))


def question_export(request: HttpRequest, paper: Problem, extension: str) -> HttpResponse:
    specs = [
        question.spec.model_copy(update={"key": question.key or str(question.uuid)})
        for question in paper.questions.all()
    ]
    tables = {"Questions": iter_question_rows(specs)}
    return build_download_response(f"{paper.display_id}-questions", tables, extension)


def import_template(request: HttpRequest, paper: Problem, extension: str) -> HttpResponse:
    return build_download_response("questions-template", {"Questions": TEMPLATE_ROWS}, extension)


def question_edit(request: HttpRequest, paper: Problem, uuid: UUID | None = None) -> HttpResponse:
    """Add a question if `uuid` is None."""
    question, next_question = Question(paper=paper), None
    if uuid:
        question = get_object_or_404(paper.questions, uuid=uuid)
        next_question = paper.questions.filter(sort_order__gt=question.sort_order).first()
    form = QuestionForm(request.POST or None, question)
    if form.is_valid():
        try:
            save_question(question, form.spec, author=get_authenticated_user(request))
        except ValidationError as error:
            form.add_error(None, error.messages)
        else:
            messages.success(request, _("The question was saved."))
            return _redirect_after_save(request, paper, next_question)
    title = _("New question")
    if uuid:
        title = _("Question %(number)s") % {"number": get_question_number(question)}
    context = {"form": form, "question": question, "next_question": next_question}
    return PAPER_PAGES.render(
        request, paper, "admin/objective/question_form.html", title=title, **context
    )


def _redirect_after_save(
    request: HttpRequest, paper: Problem, next_question: Question | None
) -> HttpResponse:
    if "next" not in request.POST:
        return redirect(PAPER_PAGES.get_url("questions", paper))
    if next_question:
        return redirect(PAPER_PAGES.get_url("question", paper, next_question.uuid))
    return redirect(PAPER_PAGES.get_url("add_question", paper))


@require_POST
def question_delete(request: HttpRequest, paper: Problem, uuid: UUID) -> HttpResponse:
    question = get_object_or_404(paper.questions, uuid=uuid)
    delete_question(question, author=get_authenticated_user(request))
    messages.success(request, _("The question was deleted. Earlier attempts still include it."))
    return redirect(PAPER_PAGES.get_url("questions", paper))


@require_POST
def question_preview(request: HttpRequest, paper: Problem) -> HttpResponse:
    """Render the posted fields, even if the question is not valid yet."""
    form = QuestionForm(request.POST, Question(paper=paper))
    form.full_clean()
    data = form.cleaned_data
    option_keys = [] if data.get("type") == QuestionType.JUDGE else form.option_keys
    question = {
        "prompt_html": render_question_text(data.get("prompt", "")),
        "options": [
            (key, render_question_text(text), data[f"correct_{index}"])
            for index, key in enumerate(option_keys)
            if (text := data.get(f"text_{index}"))
        ],
        "explanation_html": render_question_text(data.get("explanation", "")),
    }
    return render(request, "admin/objective/question_preview.html", {"question": question})
