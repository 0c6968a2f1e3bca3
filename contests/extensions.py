from typing import TYPE_CHECKING, Protocol, cast

from common.extensions import load_extension

if TYPE_CHECKING:
    from contests.models import ActivitySubmission


class ActivitySubmissionValidator(Protocol):
    """The part of `SUBMISSION_POLICY` through which the `hacks` app rejects a submission."""

    def validate_activity_submission(self, activity_submission: "ActivitySubmission") -> None:
        """Raise PermissionDenied to roll back the transaction that saves `activity_submission`."""


def get_activity_submission_validator() -> ActivitySubmissionValidator:
    return cast(ActivitySubmissionValidator, load_extension("SUBMISSION_POLICY"))
