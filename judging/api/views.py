from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors.users import get_authenticated_user
from common.api.envelope import build_data_response, build_envelope_serializer
from common.api.pagination import DeferredJoinListView, NestedPagination
from common.pagination import fetch_in_order
from judging.api.serializers import (
    HiddenSubmissionSerializer,
    LanguageSerializer,
    ListedSubmissionSerializer,
    NewSelfTestSerializer,
    NewSubmissionSerializer,
    StatusSerializer,
    SubmissionSerializer,
)
from judging.extensions import get_submission_policy
from judging.forms.filters import SubmissionFilter
from judging.models import IS_NORMAL, Submission
from judging.selectors.languages import list_available_languages
from judging.services.submissions import create_submission, create_test_run
from problems.models import Problem
from problems.selectors.problems import get_visible_problem

SUBMISSION_RESPONSE = build_envelope_serializer(SubmissionSerializer)
WAIT_PARAMETER = OpenApiParameter(
    "wait",
    str,
    description="`done`, or the last seen `revision`. The response waits up to 25 s for a change.",
)


def serialize_submission(
    request: Request,
    submission: Submission,
    serializer_class: type[StatusSerializer] = SubmissionSerializer,
) -> object:
    """Anyone who can see the problem gets the verdict, unless an activity hides it."""
    is_readable = Submission.all_objects.readable_by(request.user).filter(pk=submission.pk).exists()
    visibility = get_submission_policy().get_result_visibility(submission)
    if not is_readable and visibility.is_hidden_from_others:
        is_author = submission.user_id == request.user.pk
        return HiddenSubmissionSerializer(submission, context={"is_author": is_author}).data
    context = {
        "user": request.user,
        "is_readable": is_readable,
        "contest_ids": {submission.pk: visibility.contest_id},
    }
    return serializer_class(submission, context=context).data


def get_submission_or_404(request: Request, uuid: UUID) -> Submission:
    user = get_authenticated_user(request)
    submissions = Submission.objects.filter(uuid=uuid).with_details()
    if submission := submissions.readable_by(user).first():
        return submission
    # During an exam, even the verdict of an older submission could help.
    if exam_filter := get_submission_policy().get_exam_filter(user):
        return get_object_or_404(submissions, exam_filter)
    is_visible = Q(user=user) | Q(problem__in=Problem.objects.visible_to(user))
    return get_object_or_404(submissions, is_visible)


def create_submission_from_request(request: Request, contest_id: str = "") -> Response:
    serializer = NewSubmissionSerializer(data=request.data)
    serializer.is_valid(raise_exception=True)
    solution = dict(serializer.validated_data)
    problem = get_visible_problem(request.user, solution.pop("problem_id"))
    user = get_authenticated_user(request)
    submission = create_submission(user, problem, contest_id=contest_id, **solution)
    return build_data_response(serialize_submission(request, submission), status=201)


class LanguageListView(APIView):
    permission_classes = ()

    @extend_schema(responses=build_envelope_serializer(LanguageSerializer, many=True))
    def get(self, request: Request) -> Response:
        """List the languages that this site's workers can run."""
        return build_data_response(
            [
                {"id": language.key, "name": language.label, "version": version}
                for language, version in list_available_languages()
            ]
        )


class SubmissionListView(DeferredJoinListView):
    """List your own submissions, newest first."""

    queryset = Submission.objects.none()
    serializer_class = ListedSubmissionSerializer
    pagination_class = NestedPagination
    filterset_class = SubmissionFilter

    def get_queryset(self) -> QuerySet[Submission]:
        return Submission.objects.submitted_by(self.request.user)

    def fetch_rows(self, pks: list[int]) -> list[Submission]:
        return fetch_in_order(pks, Submission.objects.with_summaries())

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        contest_ids = get_submission_policy().get_contest_ids(args[0]) if args else {}
        return super().get_serializer(*args, **kwargs | {"context": {"contest_ids": contest_ids}})

    @extend_schema(request=NewSubmissionSerializer, responses={201: SUBMISSION_RESPONSE})
    def post(self, request: Request) -> Response:
        """Submit a solution."""
        return create_submission_from_request(request)


class SubmissionDetailView(APIView):
    @extend_schema(parameters=[WAIT_PARAMETER], responses=SUBMISSION_RESPONSE)
    def get(self, request: Request, id: UUID) -> Response:
        submission = get_submission_or_404(request, id)
        return build_data_response(serialize_submission(request, submission))


class SubmissionStatusView(APIView):
    @extend_schema(parameters=[WAIT_PARAMETER], responses=StatusSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        submission = get_submission_or_404(request, id)
        return Response(serialize_submission(request, submission, StatusSerializer))


class TestRunCreateView(APIView):
    @extend_schema(request=NewSelfTestSerializer, responses={201: SUBMISSION_RESPONSE})
    def post(self, request: Request, id: str) -> Response:
        """Run a solution on the samples or on custom input. It does not count as a submission."""
        problem = get_visible_problem(request.user, id)
        serializer = NewSelfTestSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        user = get_authenticated_user(request)
        test_run = create_test_run(user, problem, **serializer.validated_data)
        return build_data_response(serialize_submission(request, test_run), status=201)


class TestRunDetailView(APIView):
    @extend_schema(parameters=[WAIT_PARAMETER], responses=SUBMISSION_RESPONSE)
    def get(self, request: Request, id: UUID) -> Response:
        user = get_authenticated_user(request)
        test_runs = Submission.all_objects.filter(~IS_NORMAL, user=user).readable_by(user)
        test_run = get_object_or_404(test_runs.with_details(), uuid=id)
        return build_data_response(serialize_submission(request, test_run))
