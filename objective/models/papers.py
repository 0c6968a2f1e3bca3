import uuid
from dataclasses import astuple
from datetime import datetime
from functools import cached_property
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.validators import build_range_validators
from objective.scoring import PartialCredit, ScoringRule, ScoringScheme
from objective.snapshots import format_option_keys, join_alternatives
from problems.messages.fields import MessageField
from problems.models import Problem
from problems.packages.questions import MAX_KEY_CHARS, OptionSpec, QuestionSpec, QuestionType

QUESTION_TYPE_LABELS = {
    QuestionType.SINGLE.value: _("Single choice"),
    QuestionType.MULTIPLE.value: _("Multiple choice"),
    QuestionType.JUDGE.value: _("True or false"),
}


class Paper(Problem):
    """A proxy, so that papers have their own admin."""

    class Meta:
        proxy = True
        verbose_name = _("paper")
        verbose_name_plural = _("papers")

    def save(self, **options: Any) -> None:
        self.kind = Problem.Kind.PAPER
        super().save(**options)


class PaperSettings(models.Model):
    """How a paper is taken and scored. A paper without this row uses the defaults."""

    class KeyRelease(models.TextChoices):
        IMMEDIATE = "at_once", _("After each attempt (practice)")
        SCHEDULED = "at_time", _("At a scheduled time")
        WITHHELD = "withheld", _("Not until I change this setting")

    PARTIAL_CREDIT_CHOICES = (
        (PartialCredit.NONE.value, _("All or nothing")),
        (PartialCredit.SUBSET.value, _("Partial credit, but none if an option is incorrect")),
        (PartialCredit.BALANCE.value, _("Partial credit, correct minus incorrect options")),
    )

    paper = models.OneToOneField(Problem, models.CASCADE, related_name="paper_settings")
    revision = models.PositiveIntegerField(default=0, editable=False)  # incremented by every edit
    key_release = models.CharField(
        _("show correct answers"), max_length=10, choices=KeyRelease, default=KeyRelease.IMMEDIATE
    )
    key_release_at = models.DateTimeField(
        _("show correct answers at"), null=True, blank=True, help_text=_("In your time zone.")
    )
    shows_score_early = models.BooleanField(
        _("show the score before the correct answers"),
        default=False,
        help_text=_(
            "Also limit the attempts, or students can infer the answers from their scores."
        ),
    )
    max_attempts = models.PositiveSmallIntegerField(
        _("attempts allowed"),
        null=True,
        blank=True,
        validators=build_range_validators(1, 1000),
        help_text=_("Leave empty for no limit."),
    )
    partial_credit = models.CharField(
        _("multiple-choice scoring"), max_length=10, choices=PARTIAL_CREDIT_CHOICES, default="none"
    )
    shuffles_questions = models.BooleanField(_("shuffle questions"), default=False)
    shuffles_options = models.BooleanField(_("shuffle options"), default=False)

    class Meta:
        verbose_name = verbose_name_plural = _("attempts and scoring")

    def __str__(self) -> str:
        return gettext("Settings")

    def clean(self) -> None:
        is_scheduled = self.key_release == self.KeyRelease.SCHEDULED
        if is_scheduled and not self.key_release_at:
            message = _("Enter the time at which the correct answers are shown.")
            raise ValidationError({"key_release_at": message})
        if not is_scheduled and self.key_release_at:
            message = _("Select “At a scheduled time”, or clear this time.")
            raise ValidationError({"key_release_at": message})

    def is_key_released_at(self, time: datetime) -> bool:
        if self.key_release == self.KeyRelease.SCHEDULED:
            return self.key_release_at is not None and self.key_release_at <= time
        return self.key_release == self.KeyRelease.IMMEDIATE

    @classmethod
    def for_paper(cls, paper: Problem) -> "PaperSettings":
        """Return the stored row, or unsaved defaults."""
        return cls.objects.filter(paper=paper).first() or cls(paper=paper)


class Question(models.Model):
    """The editable form of a question. Attempts use its snapshot in a `PaperVersion`."""

    paper = models.ForeignKey(Problem, models.CASCADE, related_name="questions")
    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    key = models.CharField(max_length=MAX_KEY_CHARS, blank=True)  # the author's own identifier
    sort_order = models.PositiveIntegerField()
    type = models.CharField(max_length=10)
    prompt = models.TextField()
    options = models.JSONField()
    answer = models.JSONField()
    also_accept = models.JSONField(default=list)
    explanation = models.TextField(blank=True)
    weight = models.FloatField(default=1)
    void = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ("sort_order", "pk")

    def __str__(self) -> str:
        return self.prompt[:60]

    @property
    def spec(self) -> QuestionSpec:
        fields = {name: getattr(self, name) for name in QuestionSpec.model_fields}
        fields["type"], fields["key"] = QuestionType(self.type), self.key or None
        fields["options"] = [OptionSpec(**option) for option in self.options]
        return QuestionSpec.model_construct(**fields)

    def apply_spec(self, spec: QuestionSpec) -> None:
        """Copy the fields of `spec`. Keep `sort_order` and `key` where `spec` has None."""
        for name, value in spec.model_dump(mode="json", exclude_none=True).items():
            setattr(self, name, value)

    @property
    def option_texts(self) -> list[tuple[str, str]]:
        """(key, text) pairs. Versions store them, so True and False are not translated here."""
        if self.type == QuestionType.JUDGE:
            return [("true", "True"), ("false", "False")]
        return [(option["key"], option["text"]) for option in self.options]

    @property
    def answer_key_text(self) -> str:
        answers = [self.answer, *self.also_accept]
        text = join_alternatives(format_option_keys(keys, self.type) for keys in answers)
        return gettext("%(key)s (void)") % {"key": text} if self.void else text

    @property
    def type_label(self) -> str:
        return str(QUESTION_TYPE_LABELS[self.type])


class PaperVersion(models.Model):
    """A paper at one revision. Its questions never change; a regrade updates its answer key."""

    paper = models.ForeignKey(Problem, models.CASCADE, related_name="paper_versions")
    revision = models.PositiveIntegerField()
    question_snapshots = models.JSONField()  # list[QuestionSnapshot]
    shuffles_questions = models.BooleanField()
    shuffles_options = models.BooleanField()
    scoring_rules = models.JSONField()  # a ScoringRule for each question, as an array
    partial_credit = models.CharField(max_length=10)
    explanations = models.JSONField()  # a RenderedText for each question

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["paper", "revision"], name="unique_paper_revision"),
        )

    def __str__(self) -> str:
        return f"Revision {self.revision}"

    @cached_property
    def scheme(self) -> ScoringScheme:
        rules = tuple(
            ScoringRule(question_id, tuple(accepted_choices), *other_fields)
            for question_id, accepted_choices, *other_fields in self.scoring_rules
        )
        return ScoringScheme(rules, PartialCredit(self.partial_credit))

    def set_scheme(self, scheme: ScoringScheme) -> None:
        self.scoring_rules = [astuple(rule) for rule in scheme.rules]
        self.partial_credit = scheme.partial_credit.value
        self.scheme = scheme


class PaperChange(models.Model):
    """A history entry of a paper: an edit, a regrade or a score override."""

    paper = models.ForeignKey(Problem, models.CASCADE, related_name="paper_changes")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    summary = MessageField()
    score_changes = models.JSONField(default=list)  # [username, old score, new score] per attempt

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.summary
