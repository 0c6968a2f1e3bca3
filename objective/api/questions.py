from typing import Any
from uuid import UUID

import pydantic
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors.users import get_authenticated_user
from common.api.envelope import build_data_response, build_envelope_serializer
from common.api.parsers import BoundedJsonParser
from objective.models import Question
from objective.selectors.papers import get_editable_paper_or_404, get_visible_paper_or_404
from objective.services.questions import delete_question, save_question
from problems.api.throttles import StudentEditThrottle
from problems.packages.questions import QuestionSpec, list_validation_errors, serialize_answer


class QuestionSerializer(serializers.ModelSerializer[Question]):
    id = serializers.UUIDField(source="uuid", read_only=True)
    paper_id = serializers.UUIDField(source="paper.uuid", read_only=True)

    class Meta:
        model = Question
        fields: tuple[str, ...] = (
            *("id", "paper_id", "sort_order", "type", "prompt", "options", "weight"),
            *("created_at", "updated_at"),
        )


class EditableQuestionSerializer(QuestionSerializer):
    """`answer` and the fields after it are only for users who can edit the paper."""

    class Meta(QuestionSerializer.Meta):
        fields = (
            *QuestionSerializer.Meta.fields,
            *("answer", "explanation", "key", "also_accept", "void"),
        )
        extra_kwargs = {"sort_order": {"required": False}, "options": {"required": False}}

    def to_representation(self, question: Question) -> dict[str, Any]:
        return super().to_representation(question) | {
            "key": question.key or None,
            "answer": serialize_answer(question.type, question.answer),
            "also_accept": [serialize_answer(question.type, keys) for keys in question.also_accept],
        }


QUESTION_RESPONSE = build_envelope_serializer(EditableQuestionSerializer)


class QuestionListView(APIView):
    parser_classes = (BoundedJsonParser,)
    throttle_classes = (StudentEditThrottle,)

    @extend_schema(responses=build_envelope_serializer(EditableQuestionSerializer, many=True))
    def get(self, request: Request, id: str) -> Response:
        """A paper's questions, in their original order."""
        paper = get_visible_paper_or_404(request.user, id)
        can_edit = paper.is_editable_by(request.user)
        serializer_class = EditableQuestionSerializer if can_edit else QuestionSerializer
        return build_data_response(serializer_class(paper.questions.all(), many=True).data)

    @extend_schema(request=EditableQuestionSerializer, responses={201: QUESTION_RESPONSE})
    def post(self, request: Request, id: str) -> Response:
        """Add one item of questions.json, by default at the end."""
        question = Question(paper=get_editable_paper_or_404(request.user, id))
        return _save_posted_question(request, question, status=201)


class QuestionDetailView(APIView):
    parser_classes = (BoundedJsonParser,)
    throttle_classes = (StudentEditThrottle,)

    @extend_schema(request=EditableQuestionSerializer, responses=QUESTION_RESPONSE)
    def put(self, request: Request, id: str, qid: UUID) -> Response:
        """Replace a question. Earlier submissions are not regraded."""
        return _save_posted_question(request, _get_question_or_404(request, id, qid), status=200)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: str, qid: UUID) -> Response:
        question = _get_question_or_404(request, id, qid)
        delete_question(question, author=get_authenticated_user(request))
        return Response(status=204)


def _get_question_or_404(request: Request, paper_reference: str, question_id: UUID) -> Question:
    paper = get_editable_paper_or_404(request.user, paper_reference)
    return get_object_or_404(paper.questions, uuid=question_id)


def _save_posted_question(request: Request, question: Question, *, status: int) -> Response:
    try:
        spec = QuestionSpec.model_validate(request.data)
    except pydantic.ValidationError as error:
        raise serializers.ValidationError(dict(list_validation_errors(error))) from error
    save_question(question, spec, author=get_authenticated_user(request))
    return build_data_response(EditableQuestionSerializer(question).data, status=status)
