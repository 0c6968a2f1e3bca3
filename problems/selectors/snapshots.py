"""The field values that each version stores in `ProblemVersion.field_snapshot`."""

from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from problems.models import EvaluationSettings, Problem, ProblemVersion

TEXT_FIELDS = ("title", "statement")
CLASSIC_FIELDS = ("time_limit_ms", "memory_limit_mb", "comparison")
BUNDLE_FIELDS = tuple(
    field.name for field in EvaluationSettings._meta.fields if field.name not in ("id", "problem")
)


def build_field_snapshot(problem: Problem) -> dict[str, Any]:
    return {
        name: getattr(get_field_instance(problem, name), name)
        for name in get_snapshot_field_names(problem)
    }


def get_snapshot_field_names(problem: Problem) -> tuple[str, ...]:
    return TEXT_FIELDS + (BUNDLE_FIELDS if problem.is_bundle else CLASSIC_FIELDS)


def get_field_instance(problem: Problem, field_name: str) -> Model:
    """Return the instance that has `field_name`: `problem` or its EvaluationSettings."""
    return problem.evaluation if problem.is_bundle and field_name not in TEXT_FIELDS else problem


def get_field_label(field_name: str) -> str:
    if field_name == "samples":
        return _("samples")
    fields = (*Problem._meta.fields, *EvaluationSettings._meta.fields)
    labels = (str(field.verbose_name) for field in fields if field.name == field_name)
    return next(labels, field_name)


def is_judging_equivalent(first: ProblemVersion, second: ProblemVersion) -> bool:
    """Return whether the two versions have the same files and judging settings."""
    if first.digest != second.digest:
        return False
    return _get_judging_fields(first) == _get_judging_fields(second)


def _get_judging_fields(version: ProblemVersion) -> dict[str, Any]:
    ignored_names = (*TEXT_FIELDS, "template")
    return {
        name: value for name, value in version.field_snapshot.items() if name not in ignored_names
    }
