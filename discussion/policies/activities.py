"""The conditions under which an activity closes a problem's discussion and editorial."""

from django.utils import timezone

from accounts.models import User
from contests.models import Activity, ActivityProblem, Participation
from problems.models import Problem

TIMED_ACTIVITY_KINDS = (Activity.Kind.EXAM, Activity.Kind.CONTEST)


def is_in_running_activity(problem: Problem) -> bool:
    """Return whether an exam or contest with `problem` has started and has time left for anyone.

    Closing the discussion before the start would reveal the activity's problems.
    """
    now = timezone.now()
    return ActivityProblem.objects.filter(
        problem=problem,
        activity__kind__in=TIMED_ACTIVITY_KINDS,
        activity__is_published=True,
        activity__starts_at__lte=now,
        activity__closes_at__gt=now,
    ).exists()


def has_unstarted_participation(user: User) -> bool:
    """Return whether `user` has not yet started a running exam or contest.

    All discussions close for such a user, who could otherwise identify the activity's problems
    by which discussions are closed.
    """
    now = timezone.now()
    return Participation.objects.filter(
        user=user,
        is_withdrawn=False,
        opens_at=None,
        closes_at__gt=now,
        activity__kind__in=TIMED_ACTIVITY_KINDS,
        activity__is_published=True,
        activity__starts_at__lte=now,
    ).exists()


def has_open_participation(user: User, problem: Problem, *, has_solved: bool) -> bool:
    """Return whether `user` is working on `problem` in an activity, such as a virtual contest.

    Homework counts only until the user has solved the problem.
    """
    participations = Participation.objects.open().filter(
        user=user, activity__activity_problems__problem=problem
    )
    if has_solved:
        participations = participations.filter(activity__kind__in=TIMED_ACTIVITY_KINDS)
    return participations.exists()
