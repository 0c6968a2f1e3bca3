"""Routes that download or remove a problem's files."""

from django.http import FileResponse, Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.envelope import build_data_response, build_envelope_serializer
from problems.selectors.exports import build_bundle_download, build_version_download
from problems.selectors.problems import get_editable_problem, get_visible_problem
from problems.services.imports import remove_package

from .serializers import TemplateSerializer
from .throttles import StudentEditThrottle

ZIP_RESPONSE = {(200, "application/zip"): OpenApiTypes.BINARY}


class SupportPackageView(APIView):
    throttle_classes = (StudentEditThrottle,)

    @extend_schema(responses=ZIP_RESPONSE)
    def get(self, request: Request, id: str) -> FileResponse:
        """Download the files that judging uses."""
        problem = get_editable_problem(request.user, id)
        if problem.version is None:
            raise Http404
        return build_version_download(problem.version)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def delete(self, request: Request, id: str) -> Response:
        """Remove the problem's tests, and keep its versions. Returns 409 while it is in use."""
        remove_package(get_editable_problem(request.user, id))
        return build_data_response({"support_package_storage_url": None})


class BundleExportView(APIView):
    @extend_schema(responses=ZIP_RESPONSE)
    def get(self, request: Request, id: str) -> FileResponse:
        """Download a bundle that imports to the same problem."""
        problem = get_editable_problem(request.user, id)
        return build_bundle_download(problem, with_number=request.user.is_superuser)


class ProblemTemplateView(APIView):
    @extend_schema(responses=build_envelope_serializer(TemplateSerializer))
    def get(self, request: Request, id: str) -> Response:
        """Get the starter code of a bundle problem."""
        problem = get_visible_problem(request.user, id)
        if not (problem.is_bundle and problem.evaluation.template):
            raise Http404
        return build_data_response({"content": problem.evaluation.template, "language": "python3"})
