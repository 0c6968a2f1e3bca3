from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from judging.engine.verdicts import Verdict
from judging.models import Judgement, Submission
from judging.policies import VisibleResult, get_visible_result
from judging.selectors.queue import get_queue_position

MAX_OUTPUT_CHARS = 8192


class SolutionSerializer(serializers.Serializer[Any]):
    """Either `language` and `code`, or a zip of an artifact or of outputs as multipart `file`."""

    language = serializers.CharField(required=False)
    code = serializers.CharField(required=False, trim_whitespace=False)
    file = serializers.FileField(required=False)
    file_name = serializers.CharField(required=False, allow_blank=True, max_length=255)


class NewSubmissionSerializer(SolutionSerializer):
    problem_id = serializers.CharField()


class NewSelfTestSerializer(SolutionSerializer):
    input = serializers.CharField(
        source="custom_input",
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="Custom input. Default: the samples.",
    )


class LanguageSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    version = serializers.CharField()


class SummarySerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    score = serializers.IntegerField(help_text="In hundredths. A bundle's script sets the scale.")
    credit = serializers.IntegerField(help_text="In hundredths of a percent: 10000 is full credit.")
    time_ms = serializers.IntegerField(allow_null=True)
    memory_kb = serializers.IntegerField(allow_null=True)


class VisibleResultSerializer(serializers.Serializer[Any]):
    """Serializes a `VisibleResult`. A `Judgement` has hidden data in fields of the same names."""

    note = serializers.CharField(allow_null=True)
    output = serializers.CharField(
        allow_null=True, help_text="The compiler's log. Editors also get the script's log."
    )
    output_truncated = serializers.BooleanField()
    details = serializers.JSONField(allow_null=True)

    def to_representation(self, instance: VisibleResult | None) -> dict[str, Any]:
        if instance is None:
            return {"note": None, "output": None, "output_truncated": False, "details": None}
        logs = (instance.compile_log, instance.internal_error, instance.evaluator_log)
        output = "\n".join(filter(None, logs))
        return {
            "note": instance.note,
            "output": output[:MAX_OUTPUT_CHARS],
            "output_truncated": len(output) > MAX_OUTPUT_CHARS,
            "details": instance.details,
        }


class ResultSerializer(SummarySerializer, VisibleResultSerializer):
    """The summary of a result, and the details that the user may see."""


class BaseSubmissionSerializer(serializers.Serializer[Submission]):
    id = serializers.UUIDField(source="uuid")
    status = serializers.CharField(
        source="judgement.status", help_text="pending, judging, finished or error."
    )
    contest_id = serializers.SerializerMethodField()

    def get_contest_id(self, submission: Submission) -> str | None:
        contest_ids: dict[int, str] = self.context["contest_ids"]
        return contest_ids.get(submission.pk)


class HiddenSubmissionSerializer(serializers.Serializer[Submission]):
    """A submission whose result a contest or an exam hides."""

    def to_representation(self, instance: Submission) -> dict[str, Any]:
        # "finished" once compiled: the duration or failure of judging would reveal the result.
        is_pending = self.context["is_author"] and instance.is_awaiting_compilation
        status = "pending" if is_pending else "finished"
        return {"id": instance.uuid, "problem_id": instance.problem.uuid, "status": status}


class StatusSerializer(BaseSubmissionSerializer):
    state = serializers.ChoiceField(Judgement.State.choices, source="judgement.state")
    revision = serializers.IntegerField(source="judgement.revision")
    queue_position = serializers.IntegerField(default=None, allow_null=True)
    queue_length = serializers.IntegerField(default=None, allow_null=True)
    judge_started_at = serializers.DateTimeField(source="judgement.started_at", allow_null=True)
    judge_finished_at = serializers.DateTimeField(source="judgement.finished_at", allow_null=True)

    def to_representation(self, instance: Submission) -> dict[str, Any]:
        position, length = get_queue_position(instance.current_judgement)
        queue_fields = {"queue_position": position, "queue_length": length}
        return super().to_representation(instance) | queue_fields


class SubmissionMetadataSerializer(BaseSubmissionSerializer):
    public_id = serializers.CharField(source="pk")
    user_id = serializers.CharField()
    problem_id = serializers.UUIDField(source="problem.uuid")
    language = serializers.CharField()
    file_name = serializers.CharField()
    created_at = serializers.DateTimeField()


class ProblemNameSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="uuid")
    title = serializers.CharField()


class ListedSubmissionSerializer(SubmissionMetadataSerializer):
    problem = ProblemNameSerializer()
    result = SummarySerializer(source="finished_judgement", allow_null=True)


class SubmissionSerializer(SubmissionMetadataSerializer, StatusSerializer):
    """`code`, `output` and `details` are null except for the author and the problem's editors."""

    code = serializers.SerializerMethodField()
    result = serializers.SerializerMethodField()

    def get_code(self, submission: Submission) -> str | None:
        return submission.code if self.context["is_readable"] else None

    @extend_schema_field(ResultSerializer(allow_null=True))
    def get_result(self, submission: Submission) -> Any:
        judgement = submission.current_judgement
        if not judgement.is_done:
            return None
        is_readable = self.context["is_readable"]
        result = get_visible_result(self.context["user"], submission) if is_readable else None
        visible_fields = VisibleResultSerializer().to_representation(result)
        return {**SummarySerializer(judgement).data, **visible_fields}
