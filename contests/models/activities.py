import ipaddress
import re
import uuid
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import Viewer
from common.markdown.limits import MarkdownLimitError
from common.markdown.rendering import render_markdown
from common.validators import build_range_validators
from contests.scoring import ScoringRule
from courses.models import AccessLevel, Course, Enrollment
from problems.models import LanguageSettings

if TYPE_CHECKING:
    from contests.models.participations import Participation

MAX_DURATION_MINUTES = 60 * 24 * 30


class ActivityQuerySet(models.QuerySet["Activity"]):
    def staffed_by(self, user: Viewer) -> Self:
        return self if user.is_superuser else self.filter(self._build_staff_filter(user))

    def visible_to(self, user: Viewer) -> Self:
        if user.is_superuser:
            return self
        is_in_audience = Q(course=None)
        if user.is_authenticated:
            is_in_audience |= Q(course__in=Enrollment.objects.filter(user=user).values("course"))
        return self.filter(Q(is_published=True) & is_in_audience | self._build_staff_filter(user))

    def _build_staff_filter(self, user: Viewer) -> Q:
        if not user.is_authenticated:
            return Q(pk__in=[])
        is_staffed = Q(course__in=Enrollment.get_staff_enrollments(user).values("course"))
        if user.is_staff:
            jury_memberships = self.model.jury.through.objects.filter(user=user)
            is_staffed |= Q(pk__in=jury_memberships.values("activity"))
        return is_staffed


class Activity(LanguageSettings):
    """Homework, an exam or a contest: a list of problems and papers with a schedule.

    It is finalized when every participant's time has ended and its results are released.
    """

    class Kind(models.TextChoices):
        HOMEWORK = "homework", gettext_lazy("Homework")
        EXAM = "exam", gettext_lazy("Exam")
        CONTEST = "contest", gettext_lazy("Contest")

    SCORING_RULE_CHOICES = (
        (ScoringRule.BEST.value, gettext_lazy("Best attempt counts")),
        (ScoringRule.LAST.value, gettext_lazy("Last attempt counts")),
        (ScoringRule.IOI.value, gettext_lazy("IOI: best score for each subtask")),
        (ScoringRule.ICPC.value, gettext_lazy("ICPC: problems solved, then penalty time")),
    )

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    kind = models.CharField(gettext_lazy("kind"), max_length=10, choices=Kind, editable=False)
    # An activity without a course is open to all users, and its jury manages it.
    course = models.ForeignKey(
        Course,
        models.CASCADE,
        null=True,
        editable=False,
        related_name="activities",
        verbose_name=gettext_lazy("course"),
    )
    jury = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    creator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    title = models.CharField(gettext_lazy("title"), max_length=120)
    instructions = models.TextField(
        gettext_lazy("instructions"),
        blank=True,
        max_length=20_000,
        help_text=gettext_lazy("Markdown is supported."),
    )
    instructions_html = models.TextField(blank=True, editable=False)
    is_published = models.BooleanField(gettext_lazy("published"), default=False, editable=False)

    starts_at = models.DateTimeField(gettext_lazy("start time"))
    ends_at = models.DateTimeField(gettext_lazy("end time"))
    duration_minutes = models.PositiveIntegerField(
        gettext_lazy("time limit (minutes)"),
        null=True,
        blank=True,
        validators=build_range_validators(1, MAX_DURATION_MINUTES),
        help_text=gettext_lazy(
            "Each participant's timer runs from their own start, until the end time at the latest."
        ),
    )
    late_days = models.PositiveSmallIntegerField(
        gettext_lazy("late submission period (days)"),
        default=0,
        validators=build_range_validators(0, 365),
    )
    late_penalty_percent = models.PositiveSmallIntegerField(
        gettext_lazy("late penalty (% per day)"),
        default=10,
        validators=build_range_validators(0, 100),
        help_text=gettext_lazy("Deducted from the points earned, for each full or partial day."),
    )
    time_zone = models.CharField(
        gettext_lazy("time zone for late days"),
        max_length=64,
        default=timezone.get_current_timezone_name,
        help_text=gettext_lazy("Each late day ends at the due time in this time zone."),
    )

    scoring_rule = models.CharField(
        gettext_lazy("scoring rule"),
        max_length=4,
        choices=SCORING_RULE_CHOICES,
        default=ScoringRule.BEST.value,
    )
    penalty_minutes = models.PositiveSmallIntegerField(
        gettext_lazy("ICPC penalty (minutes)"),
        default=20,
        validators=build_range_validators(0, 1000),
    )
    max_paper_attempts = models.PositiveSmallIntegerField(
        gettext_lazy("allowed attempts per paper"),
        default=1,
        validators=build_range_validators(1, 100),
    )
    weight = models.DecimalField(
        gettext_lazy("weight in the gradebook"),
        max_digits=6,
        decimal_places=2,
        default=1,
        validators=build_range_validators(0, 1000),
    )

    shows_verdicts = models.BooleanField(gettext_lazy("show verdicts immediately"), default=True)
    is_released_manually = models.BooleanField(
        gettext_lazy("release results manually"),
        default=False,
        help_text=gettext_lazy(
            "Otherwise, results are released when the last participant's time ends."
        ),
    )
    has_scoreboard = models.BooleanField(gettext_lazy("show a scoreboard"), default=False)
    freeze_at = models.DateTimeField(
        gettext_lazy("scoreboard freeze time"),
        null=True,
        blank=True,
        help_text=gettext_lazy("The scoreboard stays frozen until you unfreeze it."),
    )
    access_code = models.CharField(
        gettext_lazy("access code"),
        max_length=60,
        blank=True,
        help_text=gettext_lazy("If set, participants must enter it to register."),
    )
    allowed_networks = models.TextField(
        gettext_lazy("allowed IP addresses"),
        blank=True,
        max_length=5000,
        help_text=gettext_lazy(
            "One address or range per line, such as 10.1.2.0/24. Leave empty to allow all."
        ),
    )

    # The latest `closes_at` of the official participations, set by `services.scheduling`.
    closes_at = models.DateTimeField(editable=False)
    stopped_at = models.DateTimeField(null=True, editable=False)  # set by “End now”
    is_finalized = models.BooleanField(default=False, editable=False, db_index=True)

    objects = ActivityQuerySet.as_manager()

    class Meta:
        verbose_name = gettext_lazy("activity")
        verbose_name_plural = gettext_lazy("activities")
        ordering = ("ends_at", "pk")

    def __str__(self) -> str:
        return self.title

    def save(self, **options: Any) -> None:
        if "update_fields" not in options:
            self.instructions_html = render_markdown(self.instructions)
            self.closes_at = self.closes_at or self.ends_at
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("activity-detail", args=[self.uuid])

    def clean(self) -> None:
        errors = {}
        if self.starts_at and self.ends_at:
            if self.ends_at <= self.starts_at:
                errors["ends_at"] = _("The end time must be after the start time.")
            elif self.freeze_at and not self.starts_at <= self.freeze_at <= self.ends_at:
                errors["freeze_at"] = _("The freeze time must be between the start and end times.")
        try:
            render_markdown(self.instructions)
        except MarkdownLimitError as error:
            errors["instructions"] = str(error)
        try:
            self.parse_allowed_networks()
        except ValueError as error:
            errors["allowed_networks"] = f"{error}."
        if errors:
            raise ValidationError(errors)

    def parse_allowed_networks(self) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
        tokens = re.findall(r"[^\s,;]+", self.allowed_networks)
        return [ipaddress.ip_network(token, strict=False) for token in tokens]

    def allows_ip_address(self, ip_address: str) -> bool:
        if not (networks := self.parse_allowed_networks()):
            return True
        try:
            address = ipaddress.ip_address(ip_address)
        except ValueError:
            return False
        address = getattr(address, "ipv4_mapped", None) or address
        return any(address in network for network in networks)

    def get_access_level(self, user: Viewer) -> AccessLevel:
        if self.course_id and user.is_authenticated:
            return Enrollment.get_access_level(user, self.course_id)
        is_on_jury = user.is_superuser or (user.is_staff and self.jury.filter(pk=user.pk).exists())
        return AccessLevel.MANAGER if is_on_jury else AccessLevel.PARTICIPANT

    def is_visible_at_level(
        self, access_level: AccessLevel, participation: "Participation | None"
    ) -> bool:
        """Equivalent to `visible_to` for one activity, without a query."""
        is_participant = participation is not None and not participation.is_withdrawn
        is_in_audience = self.course_id is None or is_participant
        return access_level >= AccessLevel.ASSISTANT or (self.is_published and is_in_audience)

    @property
    def contest_id(self) -> str:
        """The identifier that the API, `judging` and `objective` use for this activity."""
        return str(self.uuid)

    @property
    def is_homework(self) -> bool:
        return self.kind == self.Kind.HOMEWORK

    @property
    def is_exam(self) -> bool:
        return self.kind == self.Kind.EXAM

    @property
    def is_icpc(self) -> bool:
        return self.scoring_rule == ScoringRule.ICPC

    @property
    def counts_as_practice(self) -> bool:
        """Whether submissions also count as practice: true for homework that shows verdicts."""
        return self.is_homework and self.shows_verdicts

    @property
    def requires_start(self) -> bool:
        return self.is_exam or self.duration_minutes is not None

    @property
    def requires_release(self) -> bool:
        return self.is_released_manually or self.freeze_at is not None

    @property
    def duration(self) -> timedelta:
        if self.duration_minutes:
            return timedelta(minutes=self.duration_minutes)
        return self.ends_at - self.starts_at

    @property
    def has_started(self) -> bool:
        return self.is_published and self.starts_at <= timezone.now()

    @property
    def has_closed(self) -> bool:
        return self.is_published and self.closes_at <= timezone.now()

    @property
    def is_frozen(self) -> bool:
        return not self.is_finalized and self.is_after_freeze(timezone.now())

    @property
    def phase(self) -> str:
        if not self.has_started:
            return "upcoming" if self.is_published else "draft"
        return "ended" if self.ends_at <= timezone.now() else "running"

    def is_after_freeze(self, time: datetime) -> bool:
        return self.freeze_at is not None and self.freeze_at <= time

    def is_result_visible(self, *, is_paper: bool) -> bool:
        """Whether participants may now see their own results for a paper or a coding problem."""
        return self.is_finalized or (self.counts_as_practice if is_paper else self.shows_verdicts)
