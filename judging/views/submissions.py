from functools import cache
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from common.diagnostics import PackageError
from common.html import render_options
from common.jinja import render_fragment
from common.pagination import fetch_in_order, get_pk_page
from common.rate_limits import RateLimitError
from judging.engine.languages import LANGUAGES
from judging.engine.verdicts import SUBMISSION_VERDICTS
from judging.extensions import get_submission_policy
from judging.forms.filters import SubmissionFilter
from judging.forms.submissions import SubmissionForm
from judging.models import Submission
from judging.models.judgements import get_status_label
from judging.models.submissions import get_language_label
from judging.services.submissions import create_submission, create_test_run
from judging.views.result_panel import build_result_context
from problems.models import Problem
from problems.selectors.problems import get_visible_problem

PANEL_HEADER = "X-Panel"  # solve.js sends it to get the result panel instead of a whole page
MAX_DISPLAYED_ERRORS = 10
LIST_FIELDS = (
    *("uuid", "language", "created_at", "problem__type", "problem__number", "problem__title"),
    *(f"judgement__{name}" for name in ("state", "verdict", "score", "time_ms", "memory_kb")),
)


@require_POST
def submit_solution(request: HttpRequest, reference: str) -> HttpResponse:
    if not request.user.is_authenticated:
        message = _("You are signed out. Sign in again; your code is saved in this browser.")
        return _render_error(request, message, 401)
    try:
        problem = get_visible_problem(request.user, reference)
    except Http404:
        message = _("This problem is not available to you, or your time for it is over.")
        return _render_error(request, message, 404)
    try:
        submission = _create_from_form(request, request.user, problem)
    except ValidationError as error:
        return _render_error(request, " ".join(error.messages), 400)
    except PackageError as error:
        return _render_error(
            request, " ".join(map(str, error.diagnostics[:MAX_DISPLAYED_ERRORS])), 400
        )
    except RateLimitError as error:
        return _render_error(request, str(error), 429)
    except PermissionDenied as error:
        return _render_error(request, str(error), 403)
    is_hidden = (
        submission.is_normal
        and get_submission_policy().get_result_visibility(submission).is_hidden_from_author
    )
    if PANEL_HEADER not in request.headers:
        return redirect(problem if is_hidden else submission)
    return (_render_hidden_result if is_hidden else _render_result)(request, submission)


def _create_from_form(request: HttpRequest, user: User, problem: Problem) -> Submission:
    form = SubmissionForm(request.POST, request.FILES)
    if not form.is_valid():
        raise ValidationError(_("The code and the input must be text without NUL characters."))
    data = form.cleaned_data
    arguments = {name: data[name] for name in ("language", "code", "file")}
    arguments["contest_id"] = request.GET.get("contest_id", "")
    if request.POST.get("action") != "run":
        return create_submission(user, problem, **arguments)
    custom_input = data["input"] if data["use_custom_input"] else None
    return create_test_run(user, problem, custom_input=custom_input, **arguments)


@require_safe
@never_cache
def submission_result(request: HttpRequest, uuid: UUID) -> HttpResponse:
    submissions = Submission.all_objects.filter(uuid=uuid).with_details()
    if (submission := submissions.readable_by(request.user).first()) is None:
        is_hidden = get_submission_policy().get_hidden_result_filter()
        if hidden_submissions := submissions.filter(is_hidden, user=request.user.pk):
            return _render_hidden_result(request, hidden_submissions[0])
        # Query again: a compile error stored between the two queries makes the submission readable.
        submission = _get_readable_submission_or_404(request, uuid)
    return _render_result(request, submission)


@require_safe
@login_required
def submission_detail(request: HttpRequest, uuid: UUID) -> HttpResponse:
    submission = _get_readable_submission_or_404(request, uuid)
    context = build_result_context(request.user, submission)
    context["language"] = LANGUAGES.get(submission.language)
    return render(request, "judging/submission_detail.html", context)


@require_safe
@login_required
def download_artifact(request: HttpRequest, uuid: UUID) -> FileResponse:
    submission = _get_readable_submission_or_404(request, uuid)
    if not submission.artifact:
        raise Http404
    filename = f"submission-{submission.pk}.zip"
    return FileResponse(submission.artifact.open(), as_attachment=True, filename=filename)


@require_safe
@login_required
def submission_list(request: HttpRequest) -> HttpResponse:
    own_submissions = Submission.objects.submitted_by(request.user)
    page = get_pk_page(request, SubmissionFilter(request.GET, own_submissions).qs)
    rows = fetch_in_order(list(page), Submission.all_objects.all(), *LIST_FIELDS)
    verdict_choices = ((verdict, get_status_label(verdict)) for verdict in SUBMISSION_VERDICTS)
    context = {
        "page": page,
        "rows": rows,
        "rows_html": render_fragment(
            "judging/submission_rows.jinja",
            rows=rows,
            get_status_label=cache(get_status_label),
            get_language_label=get_language_label,
        ),
        "verdict_options": render_options(verdict_choices, request.GET.get("verdict")),
    }
    return render(request, "judging/submission_list.html", context)


def _render_result(request: HttpRequest, submission: Submission) -> HttpResponse:
    context = build_result_context(request.user, submission)
    return render(request, "judging/result_panel.html", context)


def _render_hidden_result(request: HttpRequest, submission: Submission) -> HttpResponse:
    return render(request, "contests/hidden_result.html", {"submission": submission})


def _render_error(request: HttpRequest, message: str, status: int) -> HttpResponse:
    template = "judging/submission_error.html" if PANEL_HEADER in request.headers else "error.html"
    return render(request, template, {"title": _("Not submitted"), "text": message}, status=status)


def _get_readable_submission_or_404(request: HttpRequest, uuid: UUID) -> Submission:
    readable = Submission.all_objects.readable_by(request.user)
    return get_object_or_404(readable.with_details(), uuid=uuid)
