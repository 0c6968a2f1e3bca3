"""Serializers that need no other app. The rest are in `neuro_oj.api.problem_serializers`."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from problems.models import EvaluationSettings, Problem, Tag
from problems.packages.data_encoding import ENCODING_CHOICES
from problems.packages.jury_overrides import CONVENTIONS_BY_ROLE, build_override_name
from problems.packages.plan import CallingConvention
from problems.services.uploads import wrap_uploaded_file


class TagSerializer(serializers.ModelSerializer[Tag]):
    id = serializers.CharField(read_only=True)

    class Meta:
        model = Tag
        fields: tuple[str, ...] = ("id", "name", "kind")


class ProblemSummarySerializer(serializers.ModelSerializer[Problem]):
    id = serializers.UUIDField(source="uuid")
    description = serializers.CharField(source="statement")
    owner_id = serializers.CharField()
    tags = TagSerializer(source="topic_tags", many=True)
    has_support_package = serializers.SerializerMethodField()
    is_objective = serializers.BooleanField(source="is_paper")
    submission_mode = serializers.SerializerMethodField()
    artifact_max_size_mb = serializers.SerializerMethodField()
    time_limit_ms = serializers.SerializerMethodField()
    memory_limit_mb = serializers.SerializerMethodField()

    class Meta:
        model = Problem
        fields: tuple[str, ...] = (
            *("id", "display_id", "kind", "type", "number", "title", "description", "difficulty"),
            *("owner_id", "is_objective", "submission_mode", "artifact_max_size_mb", "visibility"),
            *("has_support_package", "tags", "time_limit_ms", "memory_limit_mb"),
            *("created_at", "updated_at"),
        )

    def get_has_support_package(self, problem: Problem) -> bool:
        return problem.version_id is not None

    def get_submission_mode(self, problem: Problem) -> str:
        if problem.is_bundle:
            return problem.evaluation.submission_mode
        return EvaluationSettings.Mode.CODE

    def get_artifact_max_size_mb(self, problem: Problem) -> int | None:
        return problem.evaluation.artifact_max_size_mb if problem.is_bundle else None

    def get_time_limit_ms(self, problem: Problem) -> int:
        """The time limit per test, or per call to a bundle's solution."""
        return problem.evaluation.call_timeout_ms if problem.is_bundle else problem.time_limit_ms

    def get_memory_limit_mb(self, problem: Problem) -> int:
        return (
            problem.evaluation.solution_memory_mb if problem.is_bundle else problem.memory_limit_mb
        )


class SampleSerializer(serializers.Serializer[Any]):
    input = serializers.CharField()
    output = serializers.CharField(source="answer")


class TemplateSerializer(serializers.Serializer[Any]):
    content = serializers.CharField()
    language = serializers.CharField()


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class TestDataSerializer(UploadSerializer):
    convert_encoding = serializers.ChoiceField(
        ENCODING_CHOICES,
        required=False,
        help_text="Convert test data from this encoding to UTF-8, as an additional version.",
    )


class ImportSerializer(TestDataSerializer, serializers.ModelSerializer[Problem]):
    checker = serializers.FileField(
        required=False, help_text="The file extension determines the language."
    )
    checker_type = serializers.ChoiceField(
        CONVENTIONS_BY_ROLE["checker"], default=CallingConvention.TESTLIB
    )
    interactor = serializers.FileField(required=False)
    interactor_type = serializers.ChoiceField(
        CONVENTIONS_BY_ROLE["interactor"], default=CallingConvention.TESTLIB
    )

    class Meta:
        model = Problem
        fields = (
            *("file", "convert_encoding"),
            *("title", "time_limit_ms", "memory_limit_mb", "visibility"),
            *("checker", "checker_type", "interactor", "interactor_type"),
        )
        extra_kwargs = {"title": {"required": False}}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Replace the checker and interactor fields with `jury_overrides`."""
        jury_overrides = {}
        for role in CONVENTIONS_BY_ROLE:
            convention = attrs.pop(f"{role}_type")
            if file := attrs.pop(role, None):
                name = build_override_name(role, convention, file.name)
                jury_overrides[name] = wrap_uploaded_file(name, file)
        return attrs | {"jury_overrides": jury_overrides}


class BundleUploadSerializer(UploadSerializer):
    ZIP_CONTENT_TYPES = ("application/zip", "application/x-zip-compressed", "")

    visibility = serializers.ChoiceField(Problem.Visibility.choices, required=False)

    def validate_file(self, file: Any) -> Any:
        if not (file.name or "").lower().endswith(".zip"):
            raise serializers.ValidationError(_("The file's name must end in .zip."))
        if (file.content_type or "").lower() not in self.ZIP_CONTENT_TYPES:
            raise serializers.ValidationError(_("The file's Content-Type must be application/zip."))
        return file
