"""Site-wide settings for bundle problems: the Docker image allowlist, limits and the LLM."""

from typing import Self

from django.core.validators import URLValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.encryption import build_plaintext_property
from problems.packages.bundles.image_names import strip_image_version
from problems.packages.bundles.manifest import DEFAULT_LLM_CALLS, DEFAULT_LLM_TOKENS


class AllowedImage(models.Model):
    """A Docker image that bundles may use for their evaluator or their solutions."""

    class Kind(models.TextChoices):
        EVALUATOR = "evaluator", _("Evaluator")
        SOLUTION = "solution", _("Solution")

    class Mode(models.TextChoices):
        EXACT = "exact", _("Exact name and tag")
        ALL_VERSIONS = "all_versions", _("Any tag")

    image = models.CharField(_("image"), max_length=255)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    mode = models.CharField(_("mode"), max_length=12, choices=Mode, default=Mode.ALL_VERSIONS)
    description = models.CharField(_("description"), max_length=255, blank=True)

    class Meta:
        verbose_name = _("allowed image")
        verbose_name_plural = _("allowed images")
        ordering = ("kind", "image")
        constraints = (
            models.UniqueConstraint(fields=["image", "kind"], name="unique_allowed_image"),
        )

    def __str__(self) -> str:
        return self.image

    def matches_image(self, image: str) -> bool:
        if self.mode == self.Mode.EXACT:
            return image == self.image
        return strip_image_version(image) == strip_image_version(self.image)


class SingletonModel(models.Model):
    """A table with at most one row, which is created when an admin first opens its page."""

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def load(cls) -> Self:
        """Return the row, or an unsaved instance with the defaults."""
        return cls._default_manager.first() or cls()


class BundleLimits(SingletonModel):
    max_time_limit_ms = models.PositiveIntegerField(_("total time limit (ms)"), default=0)
    max_call_timeout_ms = models.PositiveIntegerField(_("time limit per call (ms)"), default=0)
    max_memory_mb = models.PositiveIntegerField(_("evaluator or solution memory (MB)"), default=0)
    max_student_problems = models.PositiveIntegerField(_("problems per student"), default=20)
    max_student_storage_mb = models.PositiveIntegerField(_("storage per student (MB)"), default=256)

    class Meta:
        verbose_name = verbose_name_plural = _("bundle limits")


class LlmSettings(SingletonModel):
    base_url = models.CharField(
        _("base URL"),
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"], regex=r"(?i)^https?://[^\s/@]+(/\S*)?\Z")],
        help_text=_("The URL of an OpenAI-compatible server, up to and including /v1."),
    )
    model = models.CharField(_("model"), max_length=200, blank=True)
    encrypted_api_key = models.TextField(blank=True, editable=False)
    api_key = build_plaintext_property("encrypted_api_key")
    max_calls = models.PositiveIntegerField(_("calls per submission"), default=DEFAULT_LLM_CALLS)
    max_tokens = models.PositiveIntegerField(_("tokens per submission"), default=DEFAULT_LLM_TOKENS)
    daily_calls = models.PositiveIntegerField(_("calls per day"), default=1000)
    daily_tokens = models.PositiveIntegerField(_("tokens per day"), default=500_000)
    monthly_calls = models.PositiveIntegerField(_("calls per month"), default=10_000)
    monthly_tokens = models.PositiveIntegerField(_("tokens per month"), default=5_000_000)

    class Meta:
        verbose_name = verbose_name_plural = _("LLM settings")

    @property
    def is_configured(self) -> bool:
        return bool(self.base_url and self.model)
