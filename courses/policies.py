"""Which accounts a teacher may enroll without consent, and whose passwords they may reset."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from accounts.models import User
from courses.models import Course, Enrollment, ProvisionedAccount


def get_enrollable_user_ids(teacher: User, users: Iterable[User]) -> set[int]:
    """Return the `users` who need no invitation: `teacher` created or already teaches them."""
    user_ids = {user.pk for user in users}
    if teacher.is_superuser:
        return user_ids
    provisioned_accounts = ProvisionedAccount.objects.filter(teacher=teacher)
    students = Enrollment.objects.filter(
        course__in=Course.objects.taught_by(teacher), role=Enrollment.Role.STUDENT
    )
    return user_ids & {
        *provisioned_accounts.values_list("user", flat=True),
        *students.values_list("user", flat=True),
    }


def get_resettable_enrollments(course: Course, teacher: User) -> QuerySet[Enrollment]:
    """Return the students of `course` whose password `teacher` may reset.

    A reset gives the teacher access to the account, so the account must have no access that the
    teacher lacks. A student can waive this for other courses in which they are only a student.
    """
    other_enrollments = Enrollment.objects.exclude(course__in=Course.objects.taught_by(teacher))
    other_staff_ids = other_enrollments.exclude(role=Enrollment.Role.STUDENT).values("user")
    other_active_ids = other_enrollments.filter(course__is_archived=False).values("user")
    return (
        course.students.filter(Q(allows_password_reset=True) | ~Q(user__in=other_active_ids))
        .exclude(user__in=other_staff_ids)
        .filter(user__is_staff=False, user__is_superuser=False)
        .select_related("user")
    )
