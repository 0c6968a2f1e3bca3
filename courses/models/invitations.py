from django.conf import settings
from django.db import models

from courses.models.courses import Course, Enrollment


class Invitation(models.Model):
    """A pending enrollment. It needs consent, since course staff can read a student's work."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="invitations")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.CharField(max_length=10, choices=Enrollment.Role, default=Enrollment.Role.STUDENT)
    student_number = models.CharField(max_length=60, blank=True)
    name = models.CharField(max_length=150, blank=True)

    class Meta:
        ordering = ("student_number", "name", "pk")
        constraints = (
            models.UniqueConstraint(fields=["user", "course"], name="unique_invitation"),
        )

    def __str__(self) -> str:
        return self.name or self.user.username
