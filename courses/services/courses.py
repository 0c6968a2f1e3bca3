"""Creates, updates and deletes courses."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from accounts.models import User
from common.audit import log_change
from common.db.batching import batch_job
from common.db.deletion import delete_with_dependents
from courses.extensions import get_course_activity_provider
from courses.models import Course, Enrollment

JOIN_CODE_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # without look-alike characters
JOIN_CODE_LENGTH = 10  # 49 bits, too many to guess


@transaction.atomic
def create_course(name: str, *, teacher: User) -> Course:
    course = Course.objects.create(name=name)
    course.enrollments.create(user=teacher, role=Enrollment.Role.TEACHER)
    set_join_code_enabled(course, True, author=teacher)
    return course


@transaction.atomic
def update_course(course: Course, *, name: str, is_archived: bool, author: User) -> None:
    course.name, course.is_archived = name, is_archived
    course.save(update_fields=["name", "is_archived"])
    log_change(author, course, "Saved the settings.")


def set_join_code_enabled(course: Course, is_enabled: bool, *, author: User) -> None:
    """Enable or disable the join code. Enabling always generates a new code."""
    if is_enabled:
        course.join_code = get_random_string(JOIN_CODE_LENGTH, JOIN_CODE_ALPHABET)
        summary = "Generated a new join code."
    else:
        course.join_code = None
        summary = "Disabled the join code."
    course.save(update_fields=["join_code"])
    log_change(author, course, summary)


@transaction.atomic
def delete_course(course: Course, *, author: User) -> None:
    """Close `course` at once, and start a batch job that deletes its rows."""
    provider = get_course_activity_provider()
    if provider.has_student_work(course):
        raise ValidationError(
            _("This course contains student work and cannot be deleted. Archive it instead.")
        )
    log_change(author, course, "Deleted.")
    provider.unpublish_activities(course)
    Course.objects.filter(pk=course.pk).update(is_archived=True)
    delete_course_rows.start(classroom_id=course.pk)


@batch_job("contests.delete_classroom_rows")
def delete_course_rows(classroom_id: int) -> None:
    """Delete the course with the ID `classroom_id`. Pending jobs store this argument name."""
    if get_course_activity_provider().delete_unused_activities(classroom_id):
        delete_with_dependents(Course.objects.filter(pk=classroom_id))
