from django.utils.translation import gettext_lazy

from common.request_time import get_arrival_time
from contests.models import Activity, Participation
from courses.models import AccessLevel

REVOKED_PROBLEM_MESSAGE = gettext_lazy("This problem is no longer public, so it is unavailable.")


def can_view_problems(
    activity: Activity, participation: Participation | None, access_level: AccessLevel
) -> bool:
    """Return whether the user may view the problems of `activity`.

    Keep this consistent with `ActivityProblemAccessPolicy`, which filters single problems.
    """
    if access_level >= AccessLevel.ASSISTANT or (activity.is_finalized and not activity.is_exam):
        return True
    if participation is None or not participation.has_opened:
        return False
    # A student who has finished an exam must not be able to show its problems to the others.
    return participation.is_open or activity.is_finalized or not activity.is_exam


def can_register(activity: Activity) -> bool:
    is_open = activity.is_published and get_arrival_time() < activity.ends_at
    return is_open and activity.course_id is None


def can_start_virtual(activity: Activity, participation: Participation | None) -> bool:
    if activity.kind != Activity.Kind.CONTEST or not activity.is_finalized:
        return False
    if participation is None:
        return activity.course_id is None
    # A student who missed a course's contest may start too. That does not change their grade.
    return (
        participation.is_official and not participation.standings.filter(has_scores=True).exists()
    )
