"""The Files tab. static/js/file-editor.js collects the changes and posts them in one request."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Annotated, Any

import pydantic
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.selectors.users import get_authenticated_user
from common.diagnostics import PackageError
from problems.models import Problem
from problems.packages.data_encoding import ENCODING_CHOICES
from problems.packages.jury_overrides import CONVENTIONS_BY_ROLE
from problems.selectors.files import (
    compute_file_digest,
    get_test_data_names,
    open_editable_files,
    read_text,
)
from problems.services.data_encoding import convert_test_data
from problems.services.files import EditConflictError, FileChange, save_file_changes
from problems.services.uploads import wrap_uploaded_file

from .pages import EDITOR_PAGES, require_local_problem


class FileChangeRequest(pydantic.BaseModel):
    """One item of the `changes` field. With neither `upload` nor `source`, it deletes the file."""

    name: str
    base_digest: str | None
    upload: str | None = None  # the name of the form field that has the new content
    source: str | None = None  # the name of the stored file to copy


CHANGE_REQUESTS_ADAPTER: pydantic.TypeAdapter[list[FileChangeRequest]] = pydantic.TypeAdapter(
    Annotated[list[FileChangeRequest], pydantic.FailFast()]
)


@require_local_problem
@require_safe
def file_editor(request: HttpRequest, problem: Problem) -> HttpResponse:
    return EDITOR_PAGES.render(
        request,
        problem,
        "admin/problems/file_editor.html",
        title=_("Files"),
        files=_list_files(problem),
        conventions=None if problem.is_bundle else CONVENTIONS_BY_ROLE,
    )


def _list_files(problem: Problem) -> list[dict[str, Any]]:
    data_names = get_test_data_names(problem.version)
    with open_editable_files(problem) as files:
        return [
            {
                "name": name,
                "size": file.size,
                "digest": compute_file_digest(file),
                "isTestData": name in data_names,
            }
            for name, file in files.items()
            if not name.endswith("/")
        ]


@require_local_problem
@require_safe
def read_file(request: HttpRequest, problem: Problem) -> HttpResponse:
    with open_editable_files(problem) as files:
        if not (file := files.get(request.GET.get("name", ""))):
            raise Http404
        return JsonResponse({"digest": compute_file_digest(file), "text": read_text(file)})


@require_local_problem
@require_safe
def download_file(request: HttpRequest, problem: Problem) -> HttpResponseBase:
    name = request.GET.get("name", "")

    def iter_chunks() -> Iterator[bytes]:
        with open_editable_files(problem) as files:
            yield from files[name].iter_chunks()

    with open_editable_files(problem) as files:
        if name not in files:
            raise Http404
    disposition = content_disposition_header(True, PurePosixPath(name).name)
    headers = {"Content-Type": "application/octet-stream", "Content-Disposition": disposition}
    return StreamingHttpResponse(iter_chunks(), headers=headers)


@require_local_problem
@require_POST
def save_files(request: HttpRequest, problem: Problem) -> HttpResponse:
    try:
        change_requests = CHANGE_REQUESTS_ADAPTER.validate_json(request.POST.get("changes", ""))
        changes = [_build_file_change(request, change) for change in change_requests]
    except (pydantic.ValidationError, IndexError):
        return JsonResponse({"errors": [_("The changes could not be read.")]}, status=400)
    try:
        warnings = save_file_changes(problem, changes, author=get_authenticated_user(request))
    except EditConflictError as error:
        return JsonResponse({"errors": [str(error)], "digests": error.digests}, status=409)
    except PackageError as error:
        return JsonResponse({"errors": list(map(str, error.diagnostics))}, status=400)
    version_number = problem.version and problem.version.number
    return JsonResponse(
        {"version": version_number, "warnings": warnings, "files": _list_files(problem)}
    )


def _build_file_change(request: HttpRequest, change: FileChangeRequest) -> FileChange:
    """Raise IndexError if `request` has no file in the field `change.upload`."""
    if change.upload is None:
        return FileChange(change.name, change.base_digest, change.source)
    file = wrap_uploaded_file(change.name, request.FILES.getlist(change.upload)[0])
    return FileChange(change.name, change.base_digest, file)


@require_local_problem
@require_POST
def convert_encoding(request: HttpRequest, problem: Problem) -> HttpResponse:
    """Convert the problem's test data to UTF-8."""
    if (encoding := request.POST.get("encoding", "")) not in ENCODING_CHOICES:
        raise BadRequest(f"encoding must be one of {ENCODING_CHOICES}.")
    try:
        message = convert_test_data(problem, encoding, author=get_authenticated_user(request))
    except PackageError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, message or _("No test file needs conversion."))
    return redirect(EDITOR_PAGES.get_url("change", problem))
