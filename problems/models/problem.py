import uuid
from functools import cached_property
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Max
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Viewer
from common.db.search import SearchableModel, SearchKeyField
from common.markdown.cache import get_prerendered_html
from common.markdown.limits import MAX_MARKDOWN_CHARS, MarkdownLimitError
from common.markdown.rendering import render_markdown
from common.validators import build_range_validators
from problems.extensions import get_problem_access_policy
from problems.judging_options import (
    MEMORY_LIMIT_RANGE_MB,
    TIME_LIMIT_RANGE_MS,
    Comparison,
    JudgingOptions,
)
from problems.packages.bundles.manifest import MAX_MANIFEST_NUMBER, MAX_TITLE_CHARS
from problems.packages.output_zip import MAX_OUTPUT_ZIP_MB

from .language_settings import LanguageSettings
from .number_counter import NumberCounter
from .querysets import ProblemQuerySet


class Tag(SearchableModel):
    class Kind(models.TextChoices):
        PROBLEM = "problem", _("Topic (always shown)")
        ALGORITHM = "algorithm", _("Algorithm (shown once solved)")

    name = models.CharField(_("name"), max_length=60, unique=True)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.PROBLEM)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)
    search_key = SearchKeyField("name")
    problem_count = models.PositiveIntegerField(default=0, editable=False)  # public problems only

    class Meta:
        verbose_name = _("tag")
        verbose_name_plural = _("tags")
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.pk:
            self.check_kind(self.kind)

    def check_kind(self, kind: str) -> None:
        """Raise ValidationError if `kind` would make a paper's tag an algorithm tag.

        A paper is never solved, so an algorithm tag on one would never be visible.
        """
        if kind == self.Kind.ALGORITHM and self.problems.filter(kind=Problem.Kind.PAPER).exists():
            raise ValidationError(
                {"kind": _("A paper has this tag, so it cannot be an algorithm tag.")}
            )


class Problem(SearchableModel, LanguageSettings):
    class Type(models.TextChoices):
        OFFICIAL = "P", _("P (official)")
        USER = "U", _("U (user-created)")

    class Kind(models.TextChoices):
        CLASSIC = "classic", _("Input and output")
        # A problem bundle is Neuro OJ's package format, with an evaluator script in place of tests.
        BUNDLE = "bundle", _("Evaluated by a script")
        PAPER = "paper", _("Objective paper")
        REMOTE = "remote", _("Judged on another site")

    class Difficulty(models.TextChoices):
        EASY = "easy", _("Easy")
        MEDIUM = "medium", _("Medium")
        HARD = "hard", _("Hard")

    class Visibility(models.TextChoices):
        PRIVATE = "private", _("Private")
        PUBLIC = "public", _("Public")

    COMPARISON_CHOICES = (
        (Comparison.TOKENS.value, _("Tokens: ignore spacing and line breaks")),
        (Comparison.LINES.value, _("Lines: ignore spacing, but line breaks must match")),
        (Comparison.STRICT.value, _("Strict: every byte must match")),
    )

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    kind = models.CharField(
        _("kind"), max_length=10, choices=Kind, default=Kind.CLASSIC, editable=False
    )
    type = models.CharField(_("type"), max_length=1, choices=Type, default=Type.USER)
    number = models.PositiveIntegerField(
        _("number"),
        blank=True,
        validators=build_range_validators(1, MAX_MANIFEST_NUMBER),
        help_text=_("Leave empty to use the next number."),
    )
    title = models.CharField(_("title"), max_length=MAX_TITLE_CHARS)
    difficulty = models.CharField(
        _("difficulty"), max_length=6, choices=Difficulty, default=Difficulty.MEDIUM
    )
    tags = models.ManyToManyField(Tag, verbose_name=_("tags"), blank=True, related_name="problems")
    visibility = models.CharField(
        _("visibility"), max_length=7, choices=Visibility, default=Visibility.PRIVATE
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, verbose_name=_("owner"), related_name="problems"
    )
    editors = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        blank=True,
        related_name="co_edited_problems",
        verbose_name=_("co-editors"),
    )
    time_limit_ms = models.PositiveIntegerField(
        _("time limit (ms)"),
        default=JudgingOptions.time_limit_ms,
        validators=build_range_validators(*TIME_LIMIT_RANGE_MS),
        help_text=_("CPU time per test."),
    )
    memory_limit_mb = models.PositiveIntegerField(
        _("memory limit (MB)"),
        default=JudgingOptions.memory_limit_mb,
        validators=build_range_validators(*MEMORY_LIMIT_RANGE_MB),
    )
    comparison = models.CharField(
        _("comparison"), max_length=10, choices=COMPARISON_CHOICES, default="tokens"
    )
    version = models.ForeignKey(
        "ProblemVersion", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)
    statement = models.TextField(
        _("statement"),
        blank=True,
        max_length=MAX_MARKDOWN_CHARS,
        help_text=_("Markdown, with tables, fenced code and $math$."),
    )
    statement_html = models.TextField(editable=False, blank=True)
    search_key = SearchKeyField("title")

    objects = ProblemQuerySet.as_manager()

    class Meta:
        verbose_name = _("problem")
        verbose_name_plural = _("problems")
        ordering = ("type", "number")
        constraints = (
            models.UniqueConstraint(fields=["type", "number"], name="unique_problem_number"),
        )
        # Covering indexes for the list filters, so that counting and paging read no statement.
        indexes = (
            models.Index(
                fields=[
                    *("type", "number", "visibility", "id"),
                    *("owner", "kind", "difficulty", "search_key"),
                ],
                name="problem_list_filters",
            ),
            models.Index(fields=["title", "-id", "kind"], name="by_title"),
        )

    def __str__(self) -> str:
        return f"{self.display_id} {self.title}"

    def save(self, **options: Any) -> None:
        if "update_fields" not in options:
            self.statement_html = self.get_statement_html()
        with transaction.atomic():
            if not self.number:
                same_type = Problem.objects.filter(type=self.type)
                highest = same_type.aggregate(highest=Max("number", default=0))["highest"]
                self.number = NumberCounter.get_next_number(self.type, highest_stored=highest)
            if "update_fields" not in options:
                NumberCounter.record_number(self.type, self.number)
            super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("problem-detail", args=[self.display_id])

    def clean(self) -> None:
        try:
            self.get_statement_html()
        except MarkdownLimitError as error:
            raise ValidationError({"statement": str(error)}) from error
        if error_message := self.get_renumbering_error():
            raise ValidationError(error_message)

    def get_renumbering_error(self) -> str:
        """Reject a new display ID during an activity, since open pages submit to the stored one."""
        changed = Problem.objects.filter(pk=self.pk).exclude(type=self.type, number=self.number)
        if changed.exists() and get_problem_access_policy().is_in_running_activity(self.pk):
            return gettext(
                "The type and number cannot change while homework, an exam or a contest that has "
                "this problem is running."
            )
        return ""

    def get_statement_html(self) -> str:
        """Return prerendered or stored HTML for `statement` if there is any, or else render it."""
        if not self.statement:
            return ""
        if (html := get_prerendered_html(self.statement)) is not None:
            return html
        unchanged = Problem.objects.filter(pk=self.pk, statement=self.statement)
        stored_html = unchanged.values_list("statement_html", flat=True).first()
        return stored_html or render_markdown(self.statement)

    @property
    def display_id(self) -> str:
        return f"{self.type}{self.number}"

    @property
    def judging_options(self) -> JudgingOptions:
        return JudgingOptions(self.time_limit_ms, self.memory_limit_mb, Comparison(self.comparison))

    @cached_property
    def topic_tags(self) -> list[Tag]:
        """The tags that are visible before the problem is solved."""
        return [tag for tag in self.tags.all() if tag.kind == Tag.Kind.PROBLEM]

    @property
    def is_bundle(self) -> bool:
        return self.kind == self.Kind.BUNDLE

    @property
    def is_paper(self) -> bool:
        return self.kind == self.Kind.PAPER

    @property
    def is_remote(self) -> bool:
        return self.kind == self.Kind.REMOTE

    @property
    def test_summary(self) -> dict[str, Any]:
        return self.version.test_summary if self.version else {}

    @property
    def zip_size_limit_mb(self) -> int | None:
        """The maximum size of a submitted zip, or None if submissions are source code."""
        if self.is_bundle:
            evaluation = self.evaluation
            return evaluation.artifact_size_limit_mb if evaluation.accepts_artifacts else None
        return MAX_OUTPUT_ZIP_MB if self.test_summary.get("is_output_only") else None

    @property
    def accepts_custom_input(self) -> bool:
        """False for an interactive problem too, so that students cannot probe the interactor."""
        if self.is_bundle or self.is_remote:
            return False
        return not (self.zip_size_limit_mb or self.test_summary.get("is_interactive"))

    def is_visible_to(self, user: Viewer) -> bool:
        if user.is_superuser:
            return True
        is_public = self.visibility == self.Visibility.PUBLIC
        if is_public and not get_problem_access_policy().may_restrict_access(user, self.pk):
            return True
        return Problem.objects.visible_to(user).filter(pk=self.pk).exists()

    def is_editable_by(self, user: Viewer) -> bool:
        return Problem.objects.editable_by(user).filter(pk=self.pk).exists()


ProblemTag: Any = Problem.tags.through
