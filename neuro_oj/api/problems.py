"""Routes that list, create, read, update and delete problems."""

from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors.users import get_authenticated_user
from common.api.envelope import build_data_response, build_envelope_serializer
from common.api.errors import ConflictError
from common.api.pagination import DeferredJoinListView, FlatPagination
from common.api.parsers import BoundedJsonParser
from common.pagination import fetch_in_order
from problems.api.serializers import ProblemSummarySerializer
from problems.api.throttles import StudentEditThrottle
from problems.models import Problem, Tag
from problems.policies import can_delete, check_not_in_use
from problems.selectors.filters import ProblemFilter
from problems.selectors.problems import get_editable_problem, get_visible_problem
from problems.selectors.tags import get_topic_tags_by_problem
from problems.services.deletion import delete_problem
from problems.services.manifests import save_problem

from .problem_serializers import ProblemSerializer, ProblemWriteSerializer, serialize_problem

PROBLEM_RESPONSE = build_envelope_serializer(ProblemSerializer)


def _save_request_data(request: Request, problem: Problem) -> None:
    serializer = ProblemWriteSerializer(problem, data=request.data)
    serializer.is_valid(raise_exception=True)
    fields, user = dict(serializer.validated_data), get_authenticated_user(request)
    tags = fields.pop("tag_ids", None)
    try:
        save_problem(problem, serializer.initial_data, user=user, fields=fields, tags=tags)
    except IntegrityError as error:
        message = _("Problem %(id)s already exists.") % {"id": problem.display_id}
        raise ConflictError(message) from error


class ProblemListView(DeferredJoinListView):
    """List the problems that you can see. `type` defaults to P."""

    permission_classes = (IsAuthenticatedOrReadOnly,)
    parser_classes = (BoundedJsonParser,)
    throttle_classes = (StudentEditThrottle,)
    serializer_class = ProblemSummarySerializer
    pagination_class = FlatPagination
    filterset_class = ProblemFilter

    def get_queryset(self) -> QuerySet[Problem]:
        problems = Problem.objects.listed_for(self.request.user)
        if not self.request.query_params.get("type"):
            problems = problems.filter(type=Problem.Type.OFFICIAL)
        return problems

    def fetch_rows(self, keys: list[int]) -> list[Problem]:
        queryset = Problem.objects.select_related("evaluation")
        problems = fetch_in_order(keys, queryset.defer("statement_html", "evaluation__template"))
        tags_by_problem = get_topic_tags_by_problem(keys, Tag.objects.only("name", "kind"))
        for problem in problems:
            problem.topic_tags = tags_by_problem[problem.pk]
        return problems

    @extend_schema(request=ProblemWriteSerializer, responses={201: PROBLEM_RESPONSE})
    def post(self, request: Request) -> Response:
        """Create a problem without a package, or a paper without questions."""
        problem = Problem(owner=get_authenticated_user(request))
        _save_request_data(request, problem)
        return build_data_response(serialize_problem(request, problem), status=201)


class ProblemDetailView(APIView):
    permission_classes = (IsAuthenticatedOrReadOnly,)
    parser_classes = (BoundedJsonParser,)
    throttle_classes = (StudentEditThrottle,)

    @extend_schema(responses=PROBLEM_RESPONSE)
    def get(self, request: Request, id: str) -> Response:
        """`id` is a problem's UUID, or its display ID such as P1."""
        problem = get_visible_problem(request.user, id)
        return build_data_response(serialize_problem(request, problem))

    @extend_schema(request=ProblemWriteSerializer, responses=PROBLEM_RESPONSE)
    def put(self, request: Request, id: str) -> Response:
        """Update a problem. Omitted fields keep their values."""
        problem = get_editable_problem(request.user, id)
        _save_request_data(request, problem)
        return build_data_response(serialize_problem(request, problem))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        problem = get_editable_problem(request.user, id)
        check_not_in_use(problem)
        if not can_delete(get_authenticated_user(request), [problem]):
            message = _(
                "Only the owner may delete a problem. Once other users have submitted to it, only "
                "an admin may."
            )
            raise ConflictError(message)
        delete_problem(problem)
        return Response(status=204)
