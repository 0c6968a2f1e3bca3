"""Implements `accounts.extensions.EnrollmentProvider`."""

from collections.abc import Iterable

from django.db.models import Q

from accounts.models import User, Viewer
from courses.models import Enrollment, ProvisionedAccount


class CourseEnrollmentProvider:
    def build_student_filter(self, viewer: Viewer, lookup: str) -> Q:
        course_ids = Enrollment.get_staff_enrollments(viewer).values("course")
        enrolled_ids = Enrollment.objects.filter(course__in=course_ids).values("user")
        condition = Q((f"{lookup}__in", enrolled_ids))
        if viewer.is_staff:
            provisioned_ids = ProvisionedAccount.objects.filter(teacher=viewer.pk).values("user")
            condition |= Q((f"{lookup}__in", provisioned_ids))
        return condition

    def list_student_numbers(self, user: User) -> Iterable[str]:
        return user.enrollments.values_list("student_number", flat=True)
