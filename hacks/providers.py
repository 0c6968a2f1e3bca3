from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from contests.models import Activity, ActivitySubmission
from contests.providers.submissions import ActivitySubmissionPolicy
from hacks.models import ProblemLock


class ProblemLockSubmissionPolicy(ActivitySubmissionPolicy):
    """A contestant who has locked a problem can read others' code, so may not submit to it."""

    def validate_activity_submission(self, activity_submission: ActivitySubmission) -> None:
        super().validate_activity_submission(activity_submission)
        if activity_submission.participation.activity.kind != Activity.Kind.CONTEST:
            return
        if ProblemLock.objects.filter(
            participation=activity_submission.participation_id,
            activity_problem=activity_submission.activity_problem_id,
        ).exists():
            raise PermissionDenied(
                _("You locked this problem to hack it, so you cannot submit to it.")
            )
