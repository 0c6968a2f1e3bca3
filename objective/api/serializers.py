"""Serializers for attempts, which the API calls submissions."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from common.text import is_storable_text
from problems.packages.questions import MAX_KEY_CHARS, MAX_OPTIONS


class ContestIdSerializer(serializers.Serializer[None]):
    contest_id = serializers.RegexField(
        r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$",
        required=False,
        allow_null=True,
        allow_blank=True,
        error_messages={"invalid": _("This is not a valid contest ID. Omit it to practice.")},
    )


class AnswersSerializer(ContestIdSerializer):
    answers = serializers.JSONField(help_text="Option keys, or one boolean, by question ID.")

    def validate_answers(self, answers: object) -> object:
        if not isinstance(answers, dict):
            message = _("This must be an object that maps question IDs to arrays.")
            raise serializers.ValidationError(message)
        for question_id, answer in answers.items():
            if not _is_well_formed_answer(answer):
                message = _(
                    "The answer to %(id)s must be an array of 1 to %(limit)s "
                    "option keys or booleans. Omit a question that has no answer."
                )
                parameters = {"id": ascii(question_id[:40]), "limit": MAX_OPTIONS}
                raise serializers.ValidationError(message % parameters)
        return answers


def _is_well_formed_answer(answer: object) -> bool:
    if not isinstance(answer, list) or not 0 < len(answer) <= MAX_OPTIONS:
        return False
    return all(isinstance(value, bool) or _is_well_formed_key(value) for value in answer)


def _is_well_formed_key(value: object) -> bool:
    return isinstance(value, str) and len(value) <= MAX_KEY_CHARS and is_storable_text(value)


class AttemptQuerySerializer(ContestIdSerializer):
    paper_id = serializers.CharField(required=False, allow_blank=True)
    user_id = serializers.IntegerField(
        required=False, min_value=1, max_value=2**63 - 1, help_text="For admins and paper owners."
    )
    page = serializers.IntegerField(default=1, min_value=1, max_value=10**9)
    per_page = serializers.IntegerField(default=20, min_value=1, help_text="At most 100.")


class AttemptResultSerializer(serializers.Serializer[dict[str, Any]]):
    """Values that the paper's settings withhold are null, or absent from `details`."""

    submission_id = serializers.UUIDField()
    paper_id = serializers.UUIDField()
    score = serializers.FloatField(allow_null=True, help_text="0 to 100.")
    score_db = serializers.IntegerField(allow_null=True, help_text="In hundredths.")
    correct_count = serializers.IntegerField(allow_null=True)
    total_count = serializers.IntegerField()
    details = serializers.JSONField()
    contest_mode = serializers.BooleanField()


class ListedAttemptSerializer(serializers.Serializer[dict[str, Any]]):
    id = serializers.UUIDField()
    paper_id = serializers.UUIDField()
    user_id = serializers.IntegerField()
    contest_id = serializers.UUIDField(allow_null=True)
    submission_type = serializers.CharField()
    status = serializers.CharField()
    score = serializers.IntegerField(allow_null=True, help_text="In hundredths.")
    created_at = serializers.DateTimeField()


class AttemptSerializer(ListedAttemptSerializer):
    answers = serializers.JSONField()
    details = serializers.JSONField()


class AttemptPageSerializer(serializers.Serializer[dict[str, Any]]):
    total = serializers.IntegerField()
    best_score = serializers.IntegerField(allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        return {"data": ListedAttemptSerializer(many=True), **super().get_fields()}
