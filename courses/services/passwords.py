"""Passwords that a teacher issues and prints. Each is shown once, and only its hash is stored."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from django.contrib.auth.hashers import get_hasher, make_password
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from knox.models import AuthToken

from accounts.issued_passwords import generate_password
from accounts.models import User
from common.audit import log_change
from common.db.batching import run_in_batches
from courses.models import Course, Enrollment
from courses.policies import get_resettable_enrollments

# Slow hashing protects guessable passwords. An issued one has 59 random bits, one request may need
# a thousand, and Django rehashes each with the default iteration count at the first login.
ISSUED_PASSWORD_ITERATIONS = 1000


class IssuedCredential(NamedTuple):
    enrollment: Enrollment
    password: str


def issue_password(enrollment: Enrollment) -> IssuedCredential:
    """Set a random password on `enrollment.user`, without saving the user."""
    password = generate_password()
    hasher = copy(get_hasher())
    vars(hasher)["iterations"] = ISSUED_PASSWORD_ITERATIONS
    enrollment.user.password = make_password(password, hasher=hasher)
    return IssuedCredential(enrollment, password)


def reset_passwords(
    course: Course, enrollment_ids: Sequence[int], *, author: User
) -> list[IssuedCredential]:
    """Issue new passwords. This also ends the students' sessions and revokes their API tokens."""
    enrollments = list(get_resettable_enrollments(course, author).filter(pk__in=enrollment_ids))
    if len(enrollments) < len(set(enrollment_ids)):
        raise PermissionDenied(_("Only an admin can reset this password."))
    credentials = [issue_password(enrollment) for enrollment in enrollments]
    users = [enrollment.user for enrollment in enrollments]
    log_change(author, course, f"Reset the password of {', '.join(map(str, users))}.")
    run_in_batches(users, _save_passwords)
    return credentials


def _save_passwords(users: list[User]) -> None:
    User.objects.bulk_update(users, ["password"])
    AuthToken.objects.filter(user__in=users).delete()
