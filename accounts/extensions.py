"""The interface through which `accounts` reads enrollments without importing `courses`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

from django.db.models import Q

from common.extensions import load_extension

if TYPE_CHECKING:
    from accounts.models import User, Viewer


class EnrollmentProvider(Protocol):
    def build_student_filter(self, viewer: "Viewer", lookup: str) -> Q:
        """Match the users whose private usernames `viewer` may see as a teacher or assistant.

        `lookup` is the path from the queried model to the user's primary key.
        """

    def list_student_numbers(self, user: "User") -> Iterable[str]: ...


def get_enrollment_provider() -> EnrollmentProvider:
    provider: EnrollmentProvider = load_extension("ENROLLMENT_PROVIDER")
    return provider
