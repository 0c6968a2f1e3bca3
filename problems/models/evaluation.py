from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.diagnostics import Diagnostic, LimitDiagnostic
from common.validators import build_range_validators
from problems.packages.bundles import manifest as bundle_manifest
from problems.packages.bundles.manifest import (
    DEFAULT_COMMAND,
    DEFAULT_TEMPLATE,
    MAX_MANIFEST_NUMBER,
    ProgrammingConfig,
)
from problems.packages.limits import MAX_ARTIFACT_MB, MAX_TEMPLATE_BYTES

from .problem import Problem
from .site_settings import AllowedImage, BundleLimits, LlmSettings

POSITIVE_VALIDATORS = build_range_validators(1, MAX_MANIFEST_NUMBER)
# Maps a field of `EvaluationSettings` to its key path in problem.json.
MANIFEST_PATHS = {
    "evaluator_image": "runtime_config.evaluator.image",
    "command": "runtime_config.evaluator.command",
    "time_limit_ms": "runtime_config.evaluator.time_limit_ms",
    "evaluator_memory_mb": "runtime_config.evaluator.memory_limit_mb",
    "network": "runtime_config.evaluator.network.enabled",
    "solution_image": "runtime_config.solution.image",
    "call_timeout_ms": "runtime_config.solution.call_timeout_ms",
    "solution_memory_mb": "runtime_config.solution.memory_limit_mb",
    "submission_mode": "submission_mode",
    "artifact_max_size_mb": "artifact_max_size_mb",
    "llm_max_calls": "llm.max_calls",
    "llm_max_tokens": "llm.max_tokens",
}


def validate_command(command: str) -> None:
    try:
        bundle_manifest.validate_command(command)
    except ValueError as error:
        raise ValidationError(_("Invalid command: %(reason)s.") % {"reason": error}) from error


class EvaluationSettings(models.Model):
    """The images and limits with which a bundle problem's evaluator and solution run.

    The field names are stored as keys of `ProblemVersion.field_snapshot`.
    """

    class Mode(models.TextChoices):
        CODE = "code", _("Source code")
        ARTIFACT = "artifact", _("Zip file with submission.py")

    problem = models.OneToOneField(Problem, models.CASCADE, related_name="evaluation")
    evaluator_image = models.CharField(_("evaluator image"), max_length=255)
    command = models.CharField(
        _("command"), max_length=1000, default=DEFAULT_COMMAND, validators=[validate_command]
    )
    time_limit_ms = models.PositiveIntegerField(
        _("total time limit (ms)"), validators=POSITIVE_VALIDATORS
    )
    evaluator_memory_mb = models.PositiveIntegerField(
        _("evaluator memory (MB)"), validators=POSITIVE_VALIDATORS
    )
    network = models.BooleanField(_("evaluator network access"), default=False)
    solution_image = models.CharField(_("solution image"), max_length=255)
    call_timeout_ms = models.PositiveIntegerField(
        _("time limit per call (ms)"), validators=POSITIVE_VALIDATORS
    )
    solution_memory_mb = models.PositiveIntegerField(
        _("solution memory (MB)"), validators=POSITIVE_VALIDATORS
    )
    submission_mode = models.CharField(
        _("submission mode"), max_length=10, choices=Mode, default=Mode.CODE
    )
    artifact_max_size_mb = models.PositiveIntegerField(
        _("maximum zip size (MB)"), null=True, blank=True, validators=POSITIVE_VALIDATORS
    )
    uses_llm = models.BooleanField(_("uses the LLM"), default=False)
    llm_max_calls = models.PositiveIntegerField(
        _("maximum LLM calls"), null=True, blank=True, validators=POSITIVE_VALIDATORS
    )
    llm_max_tokens = models.PositiveIntegerField(
        _("maximum LLM tokens"), null=True, blank=True, validators=POSITIVE_VALIDATORS
    )
    full_score = models.PositiveIntegerField(
        _("full score"),
        null=True,
        blank=True,
        validators=build_range_validators(1, 100),
        help_text=_("The score of a perfect solution. Leave empty to infer it from the script."),
    )
    template_name = models.CharField(max_length=255, default=DEFAULT_TEMPLATE, editable=False)
    template = models.TextField(
        _("template"),
        blank=True,
        max_length=MAX_TEMPLATE_BYTES,
        help_text=_("Starter code for the student's editor."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("evaluation settings")

    def __str__(self) -> str:
        return str(self.problem)

    def clean(self) -> None:
        if errors := list(self.iter_site_limit_errors()):
            raise ValidationError({error.field: error.message for error in errors})
        if self.uses_llm and not (self.network and self.problem.type == Problem.Type.OFFICIAL):
            raise ValidationError(
                _("The LLM requires a problem of type P with evaluator network access.")
            )

    @property
    def accepts_artifacts(self) -> bool:
        return self.submission_mode == self.Mode.ARTIFACT

    @property
    def artifact_size_limit_mb(self) -> int:
        return min(self.artifact_max_size_mb or MAX_ARTIFACT_MB, MAX_ARTIFACT_MB)

    def update_from_manifest(self, config: ProgrammingConfig) -> None:
        """Set the fields from `config`, without saving."""
        for field_name, path in MANIFEST_PATHS.items():
            value: Any = config
            for key in path.split("."):
                value = value and getattr(value, key)
            setattr(self, field_name, value)
        self.uses_llm = config.llm is not None
        self.template_name = config.template or DEFAULT_TEMPLATE
        self.full_score = config.full_score or self.full_score

    def to_manifest(self) -> dict[str, Any]:
        """Return the keys of problem.json that these settings define."""
        manifest: dict[str, Any] = {"full_score": self.full_score} if self.full_score else {}
        for field_name, path in MANIFEST_PATHS.items():
            *parent_keys, key = path.split(".")
            section = manifest
            for parent_key in parent_keys:
                section = section.setdefault(parent_key, {})
            if (value := getattr(self, field_name)) is not None:
                section[key] = value
        if not self.uses_llm:
            del manifest["llm"]
        if self.template_name != DEFAULT_TEMPLATE:
            manifest["template"] = self.template_name
        return manifest

    def iter_image_errors(
        self, allowlist: list[AllowedImage] | None = None
    ) -> Iterator[Diagnostic]:
        """Yield an error for each Docker image not in `allowlist`, by default the stored one."""
        if allowlist is None:
            allowlist = list(AllowedImage.objects.all())
        for kind in AllowedImage.Kind.values:
            image = getattr(self, f"{kind}_image")
            allowed_kinds = {entry.kind for entry in allowlist if entry.matches_image(image)}
            if kind in allowed_kinds:
                continue
            if not allowed_kinds:
                message = _("The image %(image)s is not on the allowlist.")
            elif kind == AllowedImage.Kind.EVALUATOR:
                message = _("The image %(image)s is allowed only for solutions.")
            else:
                message = _("The image %(image)s is allowed only for evaluators.")
            yield Diagnostic("", f"{kind}_image", message % {"image": image})

    def iter_site_limit_errors(self) -> Iterator[Diagnostic]:
        """Yield an error for each field that the allowlist or a site-wide maximum rejects."""
        yield from self.iter_image_errors()
        bundle_limits, llm_settings = BundleLimits.load(), LlmSettings.load()
        for field_name, limit in (
            ("time_limit_ms", bundle_limits.max_time_limit_ms),
            ("call_timeout_ms", bundle_limits.max_call_timeout_ms),
            ("evaluator_memory_mb", bundle_limits.max_memory_mb),
            ("solution_memory_mb", bundle_limits.max_memory_mb),
            ("llm_max_calls", llm_settings.max_calls),
            ("llm_max_tokens", llm_settings.max_tokens),
        ):
            if limit and (value := getattr(self, field_name) or 0) > limit:
                message = _("%(value)s exceeds this site's limit of %(limit)s.")
                parameters = {"value": f"{value:,}", "limit": f"{limit:,}"}
                yield LimitDiagnostic("", field_name, message % parameters, value, limit)
