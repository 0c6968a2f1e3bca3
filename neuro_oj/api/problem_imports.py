"""Routes that upload a problem package."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from accounts.policies import is_setter
from accounts.selectors.users import get_authenticated_user
from common.api.envelope import build_data_response, build_envelope_serializer
from common.api.parsers import BoundedJsonParser
from judging.selectors.problems import list_judging_errors
from problems.api.serializers import BundleUploadSerializer, ImportSerializer, TestDataSerializer
from problems.api.throttles import StudentEditThrottle, StudentImportThrottle
from problems.selectors.problems import get_editable_problem
from problems.services.data_encoding import convert_imported_data
from problems.services.imports import ImportResult, import_bundle, import_package, replace_package

from .problem_serializers import ProblemSerializer, serialize_problem

IMPORT_RESPONSE = build_envelope_serializer(ProblemSerializer, warnings=True)


class UploadView(APIView):
    # JSON is parsed only so that the error says that `file` is missing.
    parser_classes = (MultiPartParser, BoundedJsonParser)

    def parse_upload(self, serializer_class: type[Serializer[Any]]) -> tuple[Any, dict[str, Any]]:
        """Return the uploaded file and the other validated fields."""
        serializer = serializer_class(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        fields = dict(serializer.validated_data)
        return fields.pop("file"), fields

    def require_setter(self) -> None:
        if not is_setter(self.request.user):
            raise PermissionDenied(_("Only setters may use this route."))

    def build_response(self, result: ImportResult, status: int = 200) -> Response:
        warnings = result.warnings + list_judging_errors(result.problem)
        if display_ids := ", ".join(problem.display_id for problem in result.additional_problems):
            message = _("The package's other problems were imported as %(ids)s.")
            warnings.append(message % {"ids": display_ids})
        data = serialize_problem(self.request, result.problem)
        return build_data_response(data, status, warnings=warnings)


class PackageImportView(UploadView):
    @extend_schema(request=ImportSerializer, responses={201: IMPORT_RESPONSE})
    def post(self, request: Request) -> Response:
        """Create a problem from a package in any format. `visibility` defaults to private."""
        self.require_setter()
        file, fields = self.parse_upload(ImportSerializer)
        user, encoding = get_authenticated_user(request), fields.pop("convert_encoding", None)
        result = import_package(file, user=user, name=file.name, **fields)
        return self.build_response(convert_imported_data(result, encoding, author=user), 201)


class BundleImportView(UploadView):
    throttle_classes = (StudentImportThrottle, StudentEditThrottle)

    @extend_schema(request=BundleUploadSerializer, responses=IMPORT_RESPONSE)
    def post(self, request: Request) -> Response:
        """Create a problem from a bundle. An admin updates the one with its type and number."""
        file, fields = self.parse_upload(BundleUploadSerializer)
        result = import_bundle(file, user=get_authenticated_user(request), **fields)
        return self.build_response(result)


class TestDataUploadView(UploadView):
    @extend_schema(request=TestDataSerializer, responses=IMPORT_RESPONSE)
    def post(self, request: Request, id: str) -> Response:
        """Replace all of a problem's tests, or its bundle."""
        problem = get_editable_problem(request.user, id)
        self.require_setter()
        file, fields = self.parse_upload(TestDataSerializer)
        user, encoding = get_authenticated_user(request), fields.get("convert_encoding")
        result = replace_package(problem, file, user=user)
        return self.build_response(convert_imported_data(result, encoding, author=user))
