"""Problem serializers that also use `judging` and `contests`."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from contests.policies.languages import validate_problem_languages
from judging.forms.languages import LANGUAGE_CHOICES
from judging.policies import get_visible_tags
from judging.selectors.languages import get_available_language_keys
from judging.services.validation import validate_allowed_languages, validate_default_language
from problems.api.serializers import ProblemSummarySerializer, SampleSerializer, TagSerializer
from problems.models import Problem, Tag
from problems.packages.bundles.manifest import MAX_MANIFEST_NUMBER
from problems.selectors.manifests import build_manifest


class ProblemSerializer(ProblemSummarySerializer):
    """Only the problem's editors get runtime_config, llm_config and support_package_storage_url."""

    samples = serializers.SerializerMethodField()
    outline = serializers.JSONField(
        source="test_summary", help_text="A classic problem's subtasks, I/O file names and mode."
    )
    allowed_languages = serializers.ListField(
        child=serializers.CharField(),
        help_text="The languages that the setter allows. An empty list allows all.",
    )
    languages = serializers.SerializerMethodField(
        help_text="The languages that can be submitted now."
    )
    has_hidden_algorithm_tags = serializers.BooleanField(required=False)
    runtime_config = serializers.JSONField(required=False)
    llm_config = serializers.JSONField(required=False)
    support_package_storage_url = serializers.CharField(required=False)

    class Meta(ProblemSummarySerializer.Meta):
        fields = (
            *ProblemSummarySerializer.Meta.fields,
            *("samples", "outline", "has_hidden_algorithm_tags"),
            *("allowed_languages", "default_language", "languages"),
            *("runtime_config", "llm_config", "support_package_storage_url"),
        )

    def get_languages(self, problem: Problem) -> list[str]:
        return get_available_language_keys(problem)

    @extend_schema_field(SampleSerializer(many=True))
    def get_samples(self, problem: Problem) -> Any:
        return SampleSerializer(problem.version.samples if problem.version else [], many=True).data

    def to_representation(self, instance: Problem) -> dict[str, Any]:
        user, version = self.context["request"].user, instance.version
        tags, has_hidden_tags = get_visible_tags(user, instance)
        data = super().to_representation(instance)
        data |= {
            "tags": TagSerializer(tags, many=True).data,
            "has_hidden_algorithm_tags": has_hidden_tags,
        }
        if instance.is_editable_by(user):
            manifest = build_manifest(instance)
            data["runtime_config"] = manifest.get("runtime_config")
            data["llm_config"] = manifest.get("llm")
            data["support_package_storage_url"] = version and version.storage_url
        return data


def serialize_problem(request: Request, problem: Problem) -> object:
    return ProblemSerializer(problem, context={"request": request}).data


class ProblemWriteSerializer(serializers.ModelSerializer[Problem]):
    """Also accepts these manifest keys: title, description, difficulty, type, number, is_objective,
    runtime_config, template, submission_mode, artifact_max_size_mb and llm."""

    tag_ids = serializers.PrimaryKeyRelatedField(
        many=True,
        required=False,
        queryset=Tag.objects.all(),
        pk_field=serializers.IntegerField(min_value=1, max_value=MAX_MANIFEST_NUMBER),
    )
    allowed_languages = serializers.ListField(
        child=serializers.ChoiceField(LANGUAGE_CHOICES), required=False
    )
    default_language = serializers.ChoiceField(LANGUAGE_CHOICES, required=False, allow_blank=True)

    class Meta:
        model = Problem
        fields = (
            *("tag_ids", "visibility", "time_limit_ms", "memory_limit_mb", "comparison"),
            *("allowed_languages", "default_language"),
        )

    def validate_allowed_languages(self, keys: list[str]) -> list[str]:
        problem = self.instance or Problem()
        validate_allowed_languages(problem, keys)
        validate_problem_languages(problem, keys)
        return list(dict.fromkeys(keys))

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        values = vars(self.instance or Problem()) | attrs
        try:
            validate_default_language(values["default_language"], values["allowed_languages"])
        except ValidationError as error:
            raise serializers.ValidationError({"default_language": error.messages}) from error
        if self.initial_data.get("support_package_storage_url") is not None:
            raise serializers.ValidationError(
                {"support_package_storage_url": _("Upload a bundle instead.")}
            )
        return attrs
