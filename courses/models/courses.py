import uuid
from enum import IntEnum
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import Viewer


class AccessLevel(IntEnum):
    """A user's rights in a course or an activity. Each level includes the lower ones."""

    PARTICIPANT = 0
    ASSISTANT = 1  # views submissions and grades, overrides grades, answers clarifications
    MANAGER = 2  # also changes settings, enrollments and deadlines


class CourseQuerySet(models.QuerySet["Course"]):
    def visible_to(self, user: Viewer) -> Self:
        if user.is_superuser:
            return self
        return self.filter(enrollments__user=user) if user.is_authenticated else self.none()

    def staffed_by(self, user: Viewer) -> Self:
        if user.is_superuser:
            return self
        return self.filter(pk__in=Enrollment.get_staff_enrollments(user).values("course"))

    def taught_by(self, user: Viewer) -> Self:
        enrollments = Enrollment.get_staff_enrollments(user).filter(role=Enrollment.Role.TEACHER)
        return self if user.is_superuser else self.filter(pk__in=enrollments.values("course"))


class Course(models.Model):
    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=120)
    join_code = models.CharField(max_length=12, unique=True, null=True, blank=True)
    is_archived = models.BooleanField(
        _("archived"),
        default=False,
        help_text=_("An archived course keeps its grades, but nobody can join it."),
    )
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)

    objects = CourseQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("course"), _("courses")
        ordering = ("is_archived", "-pk")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("course-detail", args=[self.uuid])

    @property
    def students(self) -> "models.QuerySet[Enrollment]":
        return self.enrollments.filter(role=Enrollment.Role.STUDENT)


class Enrollment(models.Model):
    """A user's role in a course."""

    class Role(models.TextChoices):
        TEACHER = "teacher", _("Teacher")
        ASSISTANT = "assistant", _("Assistant")
        STUDENT = "student", _("Student")

    course = models.ForeignKey(Course, models.CASCADE, related_name="enrollments")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="enrollments")
    role = models.CharField(max_length=10, choices=Role, default=Role.STUDENT)
    student_number = models.CharField(_("student number"), max_length=60, blank=True)
    name = models.CharField(max_length=150, blank=True)  # the full name on the roster
    # This course's teachers may reset the password even if the student has other teachers.
    allows_password_reset = models.BooleanField(default=False)

    class Meta:
        ordering = ("student_number", "name", "pk")
        constraints = (
            models.UniqueConstraint(fields=["user", "course"], name="unique_enrollment"),
        )

    def __str__(self) -> str:
        return self.name or self.user.username

    @classmethod
    def build_name_subquery(cls, course_id: int | None, user_field: str) -> models.Subquery:
        """Select the roster name of the user in the outer query's `user_field`."""
        enrollments = cls.objects.filter(course=course_id, user=models.OuterRef(user_field))
        return models.Subquery(enrollments.order_by().values("name"))

    @classmethod
    def get_access_level(cls, user: Viewer, course_id: int) -> AccessLevel:
        if user.is_superuser:
            return AccessLevel.MANAGER
        enrollments = cls.get_staff_enrollments(user).filter(course=course_id).order_by()
        roles = list(enrollments.values_list("role", flat=True))
        if not roles:
            return AccessLevel.PARTICIPANT
        return AccessLevel.MANAGER if cls.Role.TEACHER in roles else AccessLevel.ASSISTANT

    @classmethod
    def get_staff_enrollments(cls, user: Viewer) -> "models.QuerySet[Enrollment]":
        """Return the enrollments in which `user` is an assistant or a teacher.

        The teacher role counts only while `user.is_staff` is set.
        """
        roles = [cls.Role.ASSISTANT, cls.Role.TEACHER] if user.is_staff else [cls.Role.ASSISTANT]
        return cls.objects.filter(user=user.pk, role__in=roles)
