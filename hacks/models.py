import uuid
from datetime import datetime, timedelta
from functools import partial
from typing import Self

from django.conf import settings
from django.db import models, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from pydantic import TypeAdapter

from accounts.models import Viewer
from accounts.policies import is_setter
from common.request_time import get_arrival_time
from common.validators import build_range_validators
from contests.models import Activity, ActivityProblem, ActivitySubmission, Participation
from judging.engine.results import CaseResult
from judging.models import Judgement, Submission
from judging.sandbox import MB
from problems.messages.fields import MessageField
from problems.models import Problem

MAX_INPUT_BYTES = 8 * MB
MAX_HOURS_AFTER_CONTEST = 24 * 30
CASE_RESULT_ADAPTER = TypeAdapter(CaseResult)


def list_unfinalized_activity_problems() -> QuerySet[ActivityProblem]:
    """Return the problems of activities that are upcoming, running or awaiting release."""
    is_abandoned = Q(activity__is_published=False, activity__closes_at__lte=timezone.now())
    return ActivityProblem.objects.filter(activity__is_finalized=False).exclude(is_abandoned)


def list_virtual_contest_problems(user: Viewer) -> QuerySet[ActivityProblem]:
    participations = Participation.objects.filter(user=user.pk, is_virtual=True).open()
    return ActivityProblem.objects.filter(activity__in=participations.values("activity"))


class PracticeHackSettings(models.Model):
    """Enables hacks of a problem's practice submissions. Without a row, they are disabled."""

    problem = models.OneToOneField(Problem, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        verbose_name = _("practice hack settings")

    def __str__(self) -> str:
        return str(self.problem)


class ContestHackSettings(models.Model):
    """When a contest's submissions may be hacked."""

    activity = models.OneToOneField(Activity, models.CASCADE, primary_key=True, related_name="+")
    is_enabled_during_contest = models.BooleanField(
        _("Allow hacks during the contest"),
        default=False,
        help_text=_(
            "A participant must lock a solved problem first, and can no longer submit to it."
        ),
    )
    hours_after_contest = models.PositiveSmallIntegerField(
        _("Allow hacks after the contest for (hours)"),
        default=0,
        validators=build_range_validators(0, MAX_HOURS_AFTER_CONTEST),
        help_text=_(
            "Counted from the end time. Hacking opens when results are released. 0 disables it."
        ),
    )

    class Meta:
        verbose_name = _("contest hack settings")

    def __str__(self) -> str:
        return str(self.activity)

    @property
    def closes_at(self) -> datetime:
        return self.activity.closes_at + timedelta(hours=self.hours_after_contest)

    @property
    def is_open_during_contest(self) -> bool:
        contest = self.activity
        is_running = contest.has_started and not (contest.has_closed or contest.is_frozen)
        shows_results = (
            contest.has_scoreboard and contest.shows_verdicts and not contest.requires_start
        )
        return self.is_enabled_during_contest and is_running and shows_results

    @property
    def is_open_after_contest(self) -> bool:
        contest = self.activity
        is_released = contest.is_published and contest.is_finalized and contest.has_scoreboard
        return is_released and get_arrival_time() < self.closes_at


class ProblemLock(models.Model):
    """Lets a participant read others' code for a problem, and bars them from submitting to it."""

    participation = models.ForeignKey(Participation, models.CASCADE, related_name="+")
    activity_problem = models.ForeignKey(ActivityProblem, models.CASCADE, related_name="+")

    class Meta:
        verbose_name = pgettext_lazy("a problem in a contest", "lock")
        constraints = (
            models.UniqueConstraint(
                fields=["participation", "activity_problem"], name="locked_once"
            ),
        )

    def __str__(self) -> str:
        return f"{self.participation}: {self.activity_problem}"


class HackQuerySet(models.QuerySet["Hack"]):
    def moderated_by(self, user: Viewer) -> Self:
        return self.filter(self._get_moderator_filter(user))

    def visible_to(self, user: Viewer) -> Self:
        """Filter to hacks whose hacker, target and outcome `user` may see.

        `get_visible_hack` decides which details they see.
        """
        other_activity_problems = list_unfinalized_activity_problems().exclude(
            activity=Coalesce(OuterRef("activity"), 0)
        )
        is_unrestricted = ~Q(Exists(other_activity_problems.filter(problem=OuterRef("problem"))))
        is_unrestricted &= ~Q(problem__in=list_virtual_contest_problems(user).values("problem"))
        in_practice = Q(
            activity=None,
            problem__in=PracticeHackSettings.objects.values("problem"),
        ) & Q(problem__in=Problem.objects.visible_to(user).values("pk"))
        in_practice &= ~Q(Exists(ActivitySubmission.objects.filter(submission=OuterRef("target"))))
        started_activities = Participation.objects.filter(user=user.pk).started().values("activity")
        is_unfrozen = Q(activity__freeze_at=None) | Q(created_at__lt=F("activity__freeze_at"))
        is_outcome_public = Q(activity__is_finalized=True) | (
            Q(activity__in=started_activities, activity__shows_verdicts=True) & is_unfrozen
        )
        scoreboard_activities = Activity.objects.visible_to(user).filter(has_scoreboard=True)
        in_contest = Q(activity__in=scoreboard_activities.values("pk")) & is_outcome_public
        return self.filter(
            is_unrestricted & (in_practice | in_contest) | self._get_moderator_filter(user)
        )

    def _get_moderator_filter(self, user: Viewer) -> Q:
        is_staff_member = Q(activity__in=Activity.objects.staffed_by(user).values("pk"))
        if not is_setter(user):
            return is_staff_member
        return is_staff_member | Q(problem__in=Problem.objects.editable_by(user).values("pk"))

    def for_lists(self) -> Self:
        return self.select_related("user", "target__user").defer(
            "generator_source",
            "input_excerpt",
            "rejection_reason",
            "internal_error",
            "case_row",
            "target__code",
            "target__custom_input",
        )


class Hack(models.Model):
    """An input on which an accepted submission, the target, is claimed to fail."""

    class Outcome(models.TextChoices):
        # The values are stored, so some differ from the names.
        PENDING = "waiting", pgettext_lazy("hack", "Pending")
        SUCCESSFUL = "successful", pgettext_lazy("hack", "Successful")
        UNSUCCESSFUL = "unsuccessful", pgettext_lazy("hack", "Unsuccessful")
        LATE = "late", pgettext_lazy("hack", "Too late")
        INVALID = "invalid", pgettext_lazy("hack", "Invalid input")
        GENERATOR_FAILED = "no_input", pgettext_lazy("hack", "Generator failed")
        INTERNAL_ERROR = "fault", pgettext_lazy("hack", "Internal error")
        ANNULLED = "annulled", pgettext_lazy("hack", "Annulled")

    TARGET_FAILED_OUTCOMES = (Outcome.SUCCESSFUL, Outcome.LATE)

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="hacks")
    target = models.ForeignKey(Submission, models.CASCADE, related_name="hacks")
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="hacks")
    activity = models.ForeignKey(Activity, models.CASCADE, null=True, related_name="hacks")
    created_at = models.DateTimeField(default=timezone.now)
    content_digest = models.CharField(max_length=64)  # of the input, or of its generator
    generator_language = models.CharField(max_length=20, blank=True)
    generator_source = models.TextField(blank=True)

    outcome = models.CharField(max_length=12, choices=Outcome, default=Outcome.PENDING)
    steps = models.JSONField(default=list)  # remaining; `step_submission` runs the first
    step_submission = models.OneToOneField(Submission, models.SET_NULL, null=True, related_name="+")
    fingerprint = models.CharField(max_length=64)  # see `compute_fingerprint`
    # The target's amended judgement, which includes this hack as a test.
    judgement = models.ForeignKey(Judgement, models.SET_NULL, null=True, related_name="+")

    # Display these only through `get_visible_hack`. The files are kept only for a possible test.
    input = models.FileField(blank=True)
    answer = models.FileField(blank=True)
    input_digest = models.CharField(max_length=64, blank=True)
    input_excerpt = models.TextField(blank=True)
    # The subtasks whose validators accept the input. The hack is judged in the first one.
    subtasks = models.JSONField(default=list)
    case_row = models.JSONField(null=True)  # the target's result
    rejection_reason = MessageField(blank=True)  # from the validator or the generator
    internal_error = MessageField(blank=True)

    objects = HackQuerySet.as_manager()

    class Meta:
        verbose_name = _("hack")
        verbose_name_plural = _("hacks")
        ordering = ("-id",)
        indexes = (
            models.Index(fields=["user", "created_at"]),
            models.Index(fields=["id"], condition=Q(outcome="waiting"), name="waiting_hacks"),
        )

    def __str__(self) -> str:
        return f"Hack {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("hack-detail", args=[self.uuid])

    @property
    def is_pending(self) -> bool:
        return self.outcome == self.Outcome.PENDING

    @property
    def case_result(self) -> CaseResult | None:
        return CASE_RESULT_ADAPTER.validate_python(self.case_row) if self.case_row else None

    def delete_files(self, *field_names: str) -> None:
        """Delete the files from storage on commit. The caller must save the row."""
        for field_name in field_names:
            if file := getattr(self, field_name):
                transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
                setattr(self, field_name, "")
