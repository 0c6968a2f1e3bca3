from typing import TYPE_CHECKING

from django.core.exceptions import PermissionDenied

if TYPE_CHECKING:
    from contests.models import Draft


class DraftConflictError(Exception):
    """The text is not based on the current revision, `draft`, so it was only archived."""

    def __init__(self, draft: "Draft") -> None:
        super().__init__(f"The current revision is {draft.revision}.")
        self.draft = draft


class DeadlinePassedError(PermissionDenied):
    """The request arrived at or after the participation's `closes_at`."""
