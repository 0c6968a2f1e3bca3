"""Matches roster rows with accounts. The teacher previews the plan before it is applied."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from common.diagnostics import Diagnostics
from courses.models import Course, Enrollment
from courses.policies import get_enrollable_user_ids
from courses.rosters.parser import RosterRow

MAX_LEADING_ZERO_COUNT = 9


class ImportAction(models.TextChoices):
    CREATE = "create", gettext_lazy("New account")
    ENROLL = "enroll", gettext_lazy("Existing account")
    INVITE = "invite", gettext_lazy("Will be invited")
    UPDATE = "update", gettext_lazy("Already enrolled")


@dataclass(frozen=True)
class ImportStep:
    row: RosterRow
    action: ImportAction
    enrollment: Enrollment  # with the values to save


def plan_roster_import(
    course: Course,
    rows: Sequence[RosterRow],
    prefix: str,
    diagnostics: Diagnostics,
    *,
    author: User,
) -> list[ImportStep]:
    """Return a step for each valid row. The default username is `prefix` + the student number."""
    enrollments = list(course.enrollments.select_related("user"))
    enrollments_by_user_id = {enrollment.user_id: enrollment for enrollment in enrollments}
    users_by_number = {
        enrollment.student_number: enrollment.user
        for enrollment in enrollments
        if enrollment.student_number
    }
    usernames = [row.username or prefix + row.student_number for row in rows]
    users_by_username = _get_users_by_lowercase_username(usernames)
    enrollable_ids = get_enrollable_user_ids(author, users_by_username.values())
    steps: list[ImportStep] = []
    first_locations: dict[tuple[str, str], str] = {}
    for row, username in zip(rows, usernames, strict=True):
        user = None if row.username else users_by_number.get(row.student_number)
        user = user or users_by_username.get(username.lower())
        try:
            _validate_unique_row(row, user.username if user else username, first_locations)
            if user is None:
                steps.append(_plan_new_account(row, username))
            elif enrollment := enrollments_by_user_id.get(user.pk):
                steps.append(_plan_update(row, enrollment))
            else:
                steps.append(_plan_enrollment(row, user, is_enrollable=user.pk in enrollable_ids))
        except ValidationError as error:
            diagnostics.add_error(row.location, "", error.messages[0])
    if any(_has_lost_leading_zeros(row.student_number, users_by_number) for row in rows):
        diagnostics.add_error(
            "", "", _("The student numbers have lost their leading zeros. Save them as text.")
        )
    return steps


def _get_users_by_lowercase_username(usernames: list[str]) -> dict[str, User]:
    # SQLite's LOWER changes only ASCII letters, so the original spellings are searched too.
    users = User.objects.alias(lowercase_username=Lower("username")).filter(
        lowercase_username__in={*usernames, *map(str.lower, usernames)}
    )
    return {user.username.lower(): user for user in users}


def _validate_unique_row(
    row: RosterRow, username: str, first_locations: dict[tuple[str, str], str]
) -> None:
    """`first_locations` maps a field and its value to the first row that has it, and is updated."""
    for field, value in (("username", username), ("student_number", row.student_number)):
        location = first_locations.setdefault((field, value.lower()), row.location)
        if value and location != row.location:
            if field == "username":
                message = _("%(location)s has the same username, %(value)s.")
            else:
                message = _("%(location)s has the same student number, %(value)s.")
            raise ValidationError(message % {"location": location, "value": value})


def _plan_new_account(row: RosterRow, username: str) -> ImportStep:
    _validate_username(username)
    user = User(username=username, first_name=row.name, has_private_username=True)
    enrollment = Enrollment(user=user, student_number=row.student_number, name=row.name)
    return ImportStep(row, ImportAction.CREATE, enrollment)


def _plan_update(row: RosterRow, enrollment: Enrollment) -> ImportStep:
    if enrollment.role != Enrollment.Role.STUDENT:
        raise ValidationError(
            _("%(user)s is a staff member of this course.") % {"user": enrollment.user}
        )
    enrollment.student_number = row.student_number or enrollment.student_number
    enrollment.name = row.name or enrollment.name
    return ImportStep(row, ImportAction.UPDATE, enrollment)


def _plan_enrollment(row: RosterRow, user: User, *, is_enrollable: bool) -> ImportStep:
    """Return the import step for `row`, whose username matches the existing `user`.

    A derived username may belong to another school's student, so the names must match too.
    """
    account_name = _normalize_name(user.get_full_name())
    if not row.username and row.name and account_name and account_name != _normalize_name(row.name):
        message = _(
            "The account %(user)s belongs to someone with a different name. "
            "Set a username prefix, or add a “Username” column."
        )
        raise ValidationError(message % {"user": user})
    action = ImportAction.ENROLL if is_enrollable else ImportAction.INVITE
    enrollment = Enrollment(user=user, student_number=row.student_number, name=row.name)
    return ImportStep(row, action, enrollment)


def _validate_username(username: str) -> None:
    if username.lower() in settings.ACCOUNT_USERNAME_BLACKLIST:
        raise ValidationError(_("The username %(username)s is reserved.") % {"username": username})
    try:
        User.username_validator(username)
    except ValidationError as error:
        message = _(
            "“%(username)s” is not a valid username. Only letters, digits and @.+-_ are allowed. "
            "Correct or remove the row, or add a “Username” column."
        )
        raise ValidationError(message % {"username": username}) from error


def _has_lost_leading_zeros(student_number: str, enrolled_numbers: Container[str]) -> bool:
    """Return whether `student_number` is one of `enrolled_numbers` without its leading zeros.

    A spreadsheet turns 007 into 7. Importing that would enroll every student twice.
    """
    padded_numbers = (
        "0" * zero_count + student_number for zero_count in range(1, MAX_LEADING_ZERO_COUNT + 1)
    )
    return (
        student_number.isdecimal()
        and student_number not in enrolled_numbers
        and any(padded_number in enrolled_numbers for padded_number in padded_numbers)
    )


def _normalize_name(name: str) -> list[str]:
    """Return the sorted words, so that "Adams, Zoe" equals "Zoe Adams"."""
    return sorted(name.casefold().replace(",", " ").split())
