from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from problems.models import EvaluationSettings, Problem
from problems.policies import ADMIN_ONLY_FIELDS

from .concurrent_edits import FINGERPRINTS_FIELD, ConcurrentEditForm


class EvaluationSettingsInline(admin.StackedInline[EvaluationSettings, Problem]):
    model = EvaluationSettings
    form = ConcurrentEditForm
    can_delete = False
    min_num = max_num = 1
    fields = (
        ("evaluator_image", "evaluator_memory_mb"),
        ("solution_image", "solution_memory_mb"),
        ("time_limit_ms", "call_timeout_ms"),
        ("submission_mode", "artifact_max_size_mb"),
        "full_score",
        "template",
        ("command", "network"),
        ("uses_llm", "llm_max_calls", "llm_max_tokens"),
        FINGERPRINTS_FIELD,
    )

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return () if request.user.is_superuser else ADMIN_ONLY_FIELDS

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name == "template":
            options["strip"] = False
        return super().formfield_for_dbfield(db_field, request, **options)
