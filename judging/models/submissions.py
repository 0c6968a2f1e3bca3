import uuid
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from judging.engine.languages import LANGUAGES, OUTPUT_ONLY_LANGUAGE
from problems.models import Problem

from .querysets import SubmissionQuerySet

if TYPE_CHECKING:
    from .judgements import Judgement

# An SQL literal. With a bound parameter, SQLite would prepare the statement again at every
# execution to match it with the partial indexes, and could not use them as covering indexes.
IS_NORMAL = models.Q(purpose=models.Func(template="'normal'", output_field=models.CharField()))


def get_language_label(language_key: str) -> str:
    if language_key == OUTPUT_ONLY_LANGUAGE:
        return str(_("Output files"))
    return LANGUAGES[language_key].label


def _build_list_index(name: str, *fields: str) -> models.Index:
    condition = models.Q(purpose="normal")
    return models.Index(fields=fields, condition=condition, name=f"submissions_{name}")


class SubmissionManager(models.Manager["Submission"]):
    def get_queryset(self) -> models.QuerySet["Submission"]:
        return super().get_queryset().filter(IS_NORMAL)


class Submission(models.Model):
    """A program or a zip to be judged.

    Only normal submissions are scored, and `objects` contains only those. Test runs and hack steps
    are deleted after a day. Verification runs are deleted with their `Verification`.
    """

    class Purpose(models.TextChoices):
        NORMAL = "normal"
        TEST_RUN = "test_run"  # on the samples or on custom input
        VERIFICATION = "verification"
        HACK_STEP = "hack_step"  # runs one program for a hack: a generator, validator or solution

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        verbose_name=_("user"),
        db_index=False,
        related_name="submissions",
    )
    problem = models.ForeignKey(
        Problem,
        models.CASCADE,
        verbose_name=_("problem"),
        db_index=False,
        related_name="submissions",
    )
    language = models.CharField(_("language"), max_length=20)
    file_name = models.CharField(max_length=255, blank=True)
    created_at = models.DateTimeField(_("created at"), default=timezone.now)
    # The judgement that counts; see `services.judgements`. It is null only within the transaction
    # that creates the submission.
    judgement = models.OneToOneField("Judgement", models.SET_NULL, null=True, related_name="+")
    purpose = models.CharField(max_length=12, choices=Purpose, default=Purpose.NORMAL)
    custom_input = models.TextField(null=True, blank=True)  # noqa: DJ001 - None means the samples
    verification = models.ForeignKey("Verification", models.CASCADE, null=True, related_name="runs")
    artifact = models.FileField(blank=True)  # a zip, instead of `code`
    code = models.TextField()
    # Copies of the judgement's fields, for filtering lists. `services.statistics` maintains them
    # for normal submissions.
    verdict = models.CharField(max_length=3, blank=True, default="", editable=False)
    has_error = models.BooleanField(default=False, editable=False)

    objects = SubmissionManager.from_queryset(SubmissionQuerySet)()
    all_objects = SubmissionQuerySet.as_manager()

    class Meta:
        verbose_name = _("submission")
        verbose_name_plural = _("submissions")
        ordering = ("-id",)
        indexes = (
            models.Index(fields=["user", "problem"]),
            models.Index(fields=["user", "created_at"]),
            models.Index(
                fields=["created_at"],
                condition=~models.Q(purpose="normal"),
                name="submissions_unscored",
            ),
            # Each of these orders one list, and covers the fields that the list filters by.
            models.Index(
                fields=[
                    *("user", "id", "purpose", "problem"),
                    *("verdict", "has_error", "language", "created_at"),
                ],
                name="submissions_of_user",
            ),
            models.Index(
                fields=["problem", "id", "purpose", "verdict", "language"],
                name="submissions_of_problem",
            ),
            _build_list_index("of_verdict", "verdict", "id"),
            _build_list_index("of_language", "language", "id"),
            _build_list_index("of_both", "verdict", "language", "id"),
            _build_list_index("by_time", "created_at", "id"),
        )

    def __str__(self) -> str:
        return _("Submission %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("submission-detail", args=[self.uuid])

    @property
    def language_label(self) -> str:
        return get_language_label(self.language)

    @property
    def is_normal(self) -> bool:
        return self.purpose == self.Purpose.NORMAL

    @property
    def is_test_run(self) -> bool:
        return self.purpose == self.Purpose.TEST_RUN

    @property
    def is_sample_run(self) -> bool:
        """Whether this is a test run on samples or custom input.

        False for a problem with an evaluator script, whose test run executes the whole script.
        """
        return self.is_test_run and not self.problem.is_bundle

    @property
    def is_awaiting_compilation(self) -> bool:
        """Whether a submission with a hidden result has yet to compile.

        Always False for a remote problem, since a remote site does not report compilation.
        """
        judgement = self.current_judgement
        return not (judgement.is_done or judgement.compiled_at or self.problem.is_remote)

    @property
    def current_judgement(self) -> "Judgement":
        assert self.judgement is not None
        return self.judgement

    @property
    def finished_judgement(self) -> "Judgement | None":
        return self.current_judgement if self.current_judgement.is_done else None
