from typing import Any
from uuid import UUID

from django.db.models import Max
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.models import Viewer
from accounts.selectors.users import get_authenticated_user
from common.api.envelope import build_data_response, build_envelope_serializer
from common.api.pagination import NestedPagination
from common.api.parsers import BoundedJsonParser
from objective.extensions import PRACTICE_CONTEST_ID, AttemptVisibility, get_attempt_policy
from objective.models import Attempt, AttemptQuerySet
from objective.policies import AttemptVisibilityResolver
from objective.selectors.papers import get_visible_paper_or_404
from objective.services.attempts import create_submitted_attempt, record_attempt_view
from problems.models import Problem

from .payloads import build_attempt_detail, build_attempt_result, build_attempt_summary
from .serializers import (
    AnswersSerializer,
    AttemptPageSerializer,
    AttemptQuerySerializer,
    AttemptResultSerializer,
    AttemptSerializer,
)


class AttemptCreateView(APIView):
    parser_classes = (BoundedJsonParser,)

    @extend_schema(
        request=AnswersSerializer,
        responses={201: build_envelope_serializer(AttemptResultSerializer)},
    )
    def post(self, request: Request, id: str) -> Response:
        """Submit answers to a paper. They are graded immediately."""
        serializer = AnswersSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        user, data = get_authenticated_user(request), serializer.validated_data
        contest_id = data.get("contest_id") or PRACTICE_CONTEST_ID
        if contest_id:  # before the paper lookup, whose 404 would not tell the user the reason
            get_attempt_policy().validate_participation(user, contest_id)
        paper = get_visible_paper_or_404(user, id)
        attempt = create_submitted_attempt(user, paper, data["answers"], contest_id)
        visibility = record_attempt_view(user, attempt)
        if contest_id and visibility < AttemptVisibility.SCORE:
            body = {"submission_id": attempt.uuid, "status": "finished", "contest_mode": True}
            return build_data_response(body, status=201)
        result = build_attempt_result(attempt, visibility)
        return build_data_response(AttemptResultSerializer(result).data, status=201)


class AttemptDetailView(APIView):
    @extend_schema(responses=build_envelope_serializer(AttemptSerializer))
    def get(self, request: Request, id: UUID) -> Response:
        """A submission to a paper: your own, or one to a paper that you can edit."""
        attempts = Attempt.objects.submitted().readable_by(request.user)
        attempt = get_object_or_404(attempts.select_related("paper", "version"), uuid=id)
        detail = build_attempt_detail(attempt, record_attempt_view(request.user, attempt))
        return build_data_response(AttemptSerializer(detail).data)


class AttemptListView(APIView):
    @extend_schema(
        operation_id="problems_submissions_list",
        parameters=[AttemptQuerySerializer],
        responses=build_envelope_serializer(AttemptPageSerializer),
    )
    def get(self, request: Request) -> Response:
        """Your own submissions to papers, newest first."""
        serializer = AttemptQuerySerializer(data=request.query_params)
        serializer.is_valid(raise_exception=True)
        query = serializer.validated_data
        attempts = _filter_attempts(request.user, query)
        page = _get_attempt_page(attempts, query["page"], query["per_page"])
        best_scores = attempts.order_by().values_list("paper", "contest_id").annotate(Max("score"))
        paper_ids = {row[0] for row in best_scores} | {attempt.paper_id for attempt in page}
        get_visibility = AttemptVisibilityResolver(request.user, paper_ids).get_visibility
        visible_scores = [
            score
            for paper_id, contest_id, score in best_scores
            if get_visibility(paper_id, contest_id) >= AttemptVisibility.SCORE
        ]
        body = {
            "data": [
                build_attempt_summary(attempt, get_visibility(attempt.paper_id, attempt.contest_id))
                for attempt in page
            ],
            "total": attempts.count(),
            "best_score": max(visible_scores, default=None) if query.get("paper_id") else None,
        }
        return build_data_response(AttemptPageSerializer(body).data)


def _filter_attempts(user: Viewer, query: dict[str, Any]) -> AttemptQuerySet:
    attempts = Attempt.objects.submitted().readable_by(user)
    attempts = attempts.filter(user=query.get("user_id", user.pk))
    if reference := query.get("paper_id"):
        attempts = attempts.filter(paper__in=Problem.objects.filter_by_reference(reference))
    if contest_id := query.get("contest_id"):
        attempts = attempts.filter(contest_id=contest_id)
    return attempts


def _get_attempt_page(attempts: AttemptQuerySet, page_number: int, page_size: int) -> list[Attempt]:
    page_size = min(page_size, NestedPagination.max_page_size or 0)
    attempts = attempts.select_related("paper").only(
        "uuid", "user_id", "score", "submitted_at", "contest_id", "paper__uuid"
    )
    return list(attempts[(page_number - 1) * page_size : page_number * page_size])
