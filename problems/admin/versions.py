"""The Versions tab: the version list, diffs, downloads and restoring."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from accounts.selectors.users import get_authenticated_user
from common.i18n import gettext as _
from common.markdown.limits import MarkdownLimitError
from common.pagination import get_page
from problems.exceptions import ProblemInUseError
from problems.models import Problem, ProblemVersion
from problems.selectors.diffs import build_version_diffs
from problems.selectors.exports import build_version_download
from problems.selectors.version_notes import translate_version_note
from problems.services.versions import restore_version

from .pages import EDITOR_PAGES, require_local_problem

MAX_DISPLAYED_DIFFS = 200


@require_local_problem
@require_safe
def version_list(request: HttpRequest, problem: Problem) -> HttpResponse:
    versions = problem.versions.select_related("author").order_by("-number")
    page = get_page(request, versions.defer(*ProblemVersion.LARGE_FIELDS, "samples"))
    rows = [(version, translate_version_note(version.note)) for version in page]
    return EDITOR_PAGES.render(
        request,
        problem,
        "admin/problems/version_list.html",
        title=_("Versions"),
        page=page,
        rows=rows,
    )


@require_local_problem
@require_safe
def version_detail(request: HttpRequest, problem: Problem, number: int) -> HttpResponse:
    version = get_object_or_404(problem.versions, number=number)
    previous_version = problem.versions.filter(number__lt=number).order_by("number").last()
    diffs = build_version_diffs(previous_version, version)
    return EDITOR_PAGES.render(
        request,
        problem,
        "admin/problems/version_detail.html",
        title=version,
        version=version,
        previous_version=previous_version,
        diffs=diffs[:MAX_DISPLAYED_DIFFS],
        omitted_count=len(diffs[MAX_DISPLAYED_DIFFS:]),
    )


@require_local_problem
@require_safe
def download_version(request: HttpRequest, problem: Problem, number: int) -> FileResponse:
    return build_version_download(get_object_or_404(problem.versions, number=number))


@require_local_problem
@require_POST
def restore_version_view(request: HttpRequest, problem: Problem, number: int) -> HttpResponse:
    version = get_object_or_404(problem.versions, number=number)
    try:
        restore_version(problem, version, author=get_authenticated_user(request))
    except (ValidationError, ProblemInUseError, MarkdownLimitError) as error:
        reason = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        message = _("%(version)s cannot be restored. %(reason)s", version=version, reason=reason)
        messages.error(request, message)
    else:
        messages.success(request, _("Version %(number)s was restored.", number=number))
    return redirect(EDITOR_PAGES.get_url("versions", problem))
