from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors.users import get_authenticated_user
from common.api.envelope import build_data_response, build_envelope_serializer
from common.api.pagination import NestedPagination
from common.views import get_client_ip
from contests.api.serializers import (
    ContestSerializer,
    EnterSerializer,
    ListedContestSerializer,
    ScoreboardRowSerializer,
    serialize_scoreboard_rows,
)
from contests.models import Activity
from contests.policies.access import can_view_problems
from contests.selectors.activities import ActivityAccess, get_activity_access_or_404
from contests.selectors.participations import get_open_participation
from contests.selectors.scoreboards import ScoreboardRow, build_scoreboard
from contests.services.deadlines import process_deadlines_for_request
from contests.services.participations import (
    register_participant,
    start_participation,
    start_virtual_participation,
)
from judging.api.serializers import NewSubmissionSerializer
from judging.api.views import SUBMISSION_RESPONSE, create_submission_from_request

CONTEST_RESPONSE = build_envelope_serializer(ContestSerializer)


class ContestListView(ListAPIView[Activity]):
    """List the contests, homework and exams that you can see, latest first."""

    permission_classes = ()
    serializer_class = ListedContestSerializer
    pagination_class = NestedPagination

    def get_queryset(self) -> QuerySet[Activity]:
        return Activity.objects.visible_to(self.request.user).order_by("-ends_at", "-pk")


class ContestDetailView(APIView):
    permission_classes = ()

    @extend_schema(responses=CONTEST_RESPONSE)
    def get(self, request: Request, uuid: UUID) -> Response:
        return _build_contest_response(request, uuid)


class ContestEnterView(APIView):
    @extend_schema(request=EnterSerializer, responses=CONTEST_RESPONSE)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Register. With `start`, also start the exam or your time limit."""
        activity, user = _load_activity(request, uuid).activity, get_authenticated_user(request)
        serializer = EnterSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        if serializer.validated_data["virtual"]:
            start_virtual_participation(activity, user)
        else:
            register_participant(activity, user, serializer.validated_data["code"])
            if serializer.validated_data["start"]:
                start_participation(activity, user, ip_address=get_client_ip(request))
        return _build_contest_response(request, uuid)


class ContestSubmitView(APIView):
    @extend_schema(request=NewSubmissionSerializer, responses={201: SUBMISSION_RESPONSE})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Submit code. A hidden result, unless CE, has only `id`, `problem_id` and `status`."""
        contest_id = _load_activity(request, uuid).activity.contest_id
        # Check this before the problem lookup, whose error would not give the reason.
        get_open_participation(get_authenticated_user(request), contest_id)
        return create_submission_from_request(request, contest_id)


class ScoreboardView(GenericAPIView[Any]):
    permission_classes = ()
    serializer_class = ScoreboardRowSerializer
    filter_backends = ()
    pagination_class = NestedPagination

    @extend_schema(responses=ScoreboardRowSerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        activity, participation, access_level = _load_activity(request, uuid)
        if not activity.has_scoreboard:
            raise Http404
        scoreboard = build_scoreboard(activity, participation, access_level, request.user)
        rows: Sequence[ScoreboardRow] = self.paginate_queryset(scoreboard) or []  # type: ignore[arg-type]
        return self.get_paginated_response(serialize_scoreboard_rows(scoreboard, rows))


def _load_activity(request: Request, uuid: UUID) -> ActivityAccess:
    access = get_activity_access_or_404(request.user, uuid)
    process_deadlines_for_request(access.activity, access.participation)
    return access


def _build_contest_response(request: Request, uuid: UUID) -> Response:
    activity, participation, access_level = _load_activity(request, uuid)
    activity_problems = activity.activity_problems.select_related("problem")
    if not can_view_problems(activity, participation, access_level):
        activity_problems = activity_problems.none()
    data = {"contest": activity, "entry": participation, "problems": activity_problems}
    return build_data_response(ContestSerializer(data).data)
