"""File downloads. The problem list and the problem page are in `neuro_oj.views.problems`."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from .models import Problem, StatementImage
from .selectors.exports import build_inputs_download
from .selectors.problems import get_visible_problem


@require_safe
def serve_statement_image(request: HttpRequest, uuid: UUID) -> FileResponse:
    problems = Problem.objects.visible_to(request.user)
    image = get_object_or_404(StatementImage, uuid=uuid, problem__in=problems)
    headers = {"Cache-Control": "private, max-age=3600"}
    return FileResponse(image.file.open(), content_type=image.content_type, headers=headers)


@require_safe
@login_required
def download_inputs(request: HttpRequest, reference: str) -> FileResponse:
    """Send the test inputs of an output-only problem. Other problems' inputs are secret."""
    problem = get_visible_problem(request.user, reference)
    if not (problem.version and problem.test_summary.get("is_output_only")):
        raise Http404
    return build_inputs_download(problem, problem.version)
