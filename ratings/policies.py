from accounts.models import Viewer
from contests.models import Activity


def can_set_rated(user: Viewer) -> bool:
    """Return whether `user` may make a contest rated.

    Ratings are site-wide, so managing a contest is not sufficient.
    """
    return user.is_superuser


def is_public_contest(activity: Activity) -> bool:
    """Return whether `activity` is a contest outside any course, the only kind that can be rated.

    Rating a course's contest would reveal who is enrolled.
    """
    return activity.kind == Activity.Kind.CONTEST and activity.course_id is None
