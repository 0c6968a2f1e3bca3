from django.db.models import Q, QuerySet

from accounts.models import Viewer
from contests.models import Activity, Clarification, Participation
from contests.policies.access import can_view_problems
from courses.models import AccessLevel


def list_visible_clarifications(
    activity: Activity,
    viewer: Viewer,
    participation: Participation | None,
    access_level: AccessLevel,
) -> QuerySet[Clarification]:
    """Return the clarifications that `viewer` may read.

    They can reveal a problem, so a viewer who may not see the problems gets only the general
    announcements that were posted before the start.
    """
    if access_level >= AccessLevel.ASSISTANT:
        return activity.clarifications.all()
    if can_view_problems(activity, participation, access_level):
        is_own = Q(author=viewer) if viewer.is_authenticated else Q(pk__in=[])
        return activity.clarifications.filter(is_own | Q(is_public=True))
    return activity.clarifications.filter(
        is_public=True, activity_problem=None, question="", answered_at__lt=activity.starts_at
    )
