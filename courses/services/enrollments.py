"""Adds users to a course, invites them and removes them."""

import re
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.policies import is_setter
from common.audit import log_change
from courses.extensions import get_course_activity_provider
from courses.models import Course, Enrollment, Invitation, ProvisionedAccount

MAX_NAME_LENGTH = 150


@transaction.atomic
def join_course(user: User, code: str) -> Course:
    """Enroll `user` by a join code. Case and separators in `code` are ignored."""
    code = re.sub(r"[\W_]", "", code).upper()
    course = Course.objects.filter(join_code=code, is_archived=False).first()
    if course is None:
        raise ValidationError(
            _("No course has this join code. Ask your teacher for the current one.")
        )
    if not course.enrollments.filter(user=user).exists():
        invitation = course.invitations.filter(user=user, role=Enrollment.Role.STUDENT).first()
        accept_invitation(invitation or Invitation(course=course, user=user))
    return course


def invite_users(course: Course, enrollments: Sequence[Enrollment], *, author: User) -> None:
    """Create or replace an invitation for each of the unsaved `enrollments`."""
    Invitation.objects.bulk_create(
        (
            Invitation(
                course=course,
                user=enrollment.user,
                author=author,
                role=enrollment.role,
                student_number=enrollment.student_number,
                name=enrollment.name,
            )
            for enrollment in enrollments
        ),
        update_conflicts=True,
        unique_fields=["user", "course"],
        update_fields=["author", "role", "student_number", "name"],
    )


@transaction.atomic
def accept_invitation(invitation: Invitation, *, allows_password_reset: bool = False) -> None:
    course, user = invitation.course, invitation.user
    if course.is_archived:
        raise ValidationError(_("This course is archived, so nobody can join it."))
    if invitation.role != Enrollment.Role.STUDENT:
        _enroll_staff(course, user, invitation.role)
    elif not course.enrollments.filter(user=user).exists():
        enrollment = Enrollment(
            user=user,
            student_number=invitation.student_number,
            name=invitation.name or user.get_full_name()[:MAX_NAME_LENGTH],
            allows_password_reset=allows_password_reset,
        )
        enroll_students(course, [enrollment])


def enroll_students(course: Course, enrollments: Sequence[Enrollment]) -> None:
    """Save `enrollments`. A student who was enrolled before gets their grades back."""
    create_enrollments(course, enrollments)
    user_ids = [enrollment.user_id for enrollment in enrollments]
    get_course_activity_provider().sync_participations(course, user_ids)


def create_enrollments(course: Course, enrollments: Sequence[Enrollment]) -> None:
    """Like `enroll_students`, but the caller must call `sync_participations` afterwards."""
    for enrollment in enrollments:
        enrollment.course = course
    Enrollment.objects.bulk_create(enrollments)
    user_ids = [enrollment.user_id for enrollment in enrollments]
    course.invitations.filter(user__in=user_ids, role=Enrollment.Role.STUDENT).delete()


@transaction.atomic
def add_staff(course: Course, username: str, role: str, *, author: User) -> None:
    """Add the user `username` to the staff of `course` with `role`.

    A student account gets an invitation instead, since a staff role prevents the student's teachers
    from resetting the password.
    """
    user = User.objects.filter(username__iexact=username, is_active=True).first()
    if user is None:
        raise ValidationError(_("There is no user “%(username)s”.") % {"username": username})
    if role == Enrollment.Role.TEACHER and not is_setter(user):
        raise ValidationError(
            _("%(user)s is not in the Teachers group. Ask an admin to add them.") % {"user": user}
        )
    if user == author and course.enrollments.filter(user=user).exists():
        raise ValidationError(_("You cannot change your own role."))
    if user.is_staff or author.is_superuser:
        _enroll_staff(course, user, role)
        log_change(author, course, f"Added {user} as {role}.")
    else:
        invite_users(course, [Enrollment(user=user, role=role)], author=author)
        log_change(author, course, f"Invited {user} as {role}.")


def _enroll_staff(course: Course, user: User, role: str) -> None:
    course.enrollments.update_or_create(user=user, defaults={"role": role})
    course.invitations.filter(user=user).delete()
    get_course_activity_provider().sync_participations(course, [user.pk])


def set_password_reset_consent(enrollment: Enrollment, is_allowed: bool) -> None:
    enrollment.allows_password_reset = is_allowed
    enrollment.save(update_fields=["allows_password_reset"])


@transaction.atomic
def remove_enrollment(enrollment: Enrollment, *, author: User) -> None:
    course = enrollment.course
    teachers = course.enrollments.filter(role=Enrollment.Role.TEACHER)
    if enrollment.role == Enrollment.Role.TEACHER and teachers.count() == 1:
        raise ValidationError(_("A course needs at least one teacher."))
    enrollment.delete()
    course.invitations.filter(user=enrollment.user_id).delete()
    get_course_activity_provider().sync_participations(course, [enrollment.user_id])
    log_change(author, course, f"Removed {enrollment.user}.")


@transaction.atomic
def leave_course(enrollment: Enrollment) -> None:
    """Undo a student's accidental enrollment. They cannot use this to avoid an exam or a grade."""
    course, user, provider = enrollment.course, enrollment.user, get_course_activity_provider()
    if enrollment.student_number and ProvisionedAccount.objects.filter(user=user).exists():
        raise ValidationError(
            _("You are on this course's roster, so only a teacher can remove you.")
        )
    if provider.has_participated(enrollment):
        raise ValidationError(
            _("You have submissions or grades in this course, so only a teacher can remove you.")
        )
    if provider.has_running_exam_or_contest(course):
        raise ValidationError(_("You cannot leave a course during an exam or a contest."))
    enrollment.delete()
    provider.sync_participations(course, [user.pk])
    log_change(user, course, "Left the course.")
