"""`AttemptPolicy`, through which homework, exams and contests restrict attempts."""

from collections.abc import Iterable
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple, Protocol, cast

from django.db.models import Q

from accounts.models import User, Viewer
from common.extensions import load_extension
from problems.models import Problem

PRACTICE_CONTEST_ID = ""
ANY_CONTEST_ID = "*"


class AttemptVisibility(IntEnum):
    """How much of a submitted attempt a user may see. Each level includes the lower ones."""

    ANSWERS = 0  # only the student's own answers
    SCORE = 1
    CORRECTNESS = 2  # the credit for each question
    ANSWER_KEY = 3

    @property
    def reveals_answer_key(self) -> bool:
        """Include `CORRECTNESS`, since the key can be inferred from it."""
        return self >= AttemptVisibility.CORRECTNESS


class AttemptConstraints(NamedTuple):
    """The limits of an attempt. An activity's limits replace the paper's own settings."""

    contest_id: str
    max_attempts: int | None
    closes_at: datetime | None


class AttemptPolicy(Protocol):
    def validate_participation(self, user: User, contest_id: str) -> None:
        """Raise PermissionDenied unless the activity `contest_id` is open to `user` now."""

    def get_constraints(
        self, user: User, paper: Problem, contest_id: str
    ) -> AttemptConstraints | None:
        """Return None for practice. Raise PermissionDenied if `user` may not take `paper` now."""

    def get_readable_filter(self, user: User) -> Q:
        """Match the attempts that `user` may read without being the paper's editor."""

    def get_max_visibility(
        self, user: Viewer, paper_ids: Iterable[int]
    ) -> dict[tuple[int, str], AttemptVisibility]:
        """Return upper bounds, keyed by paper ID and either a contest ID or `ANY_CONTEST_ID`."""


def get_attempt_policy() -> AttemptPolicy:
    return cast(AttemptPolicy, load_extension("ATTEMPT_POLICY"))
