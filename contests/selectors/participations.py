from contextlib import suppress
from datetime import datetime
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from common.request_time import get_arrival_time
from contests.models import ActivityProblem, Participation
from contests.policies.access import REVOKED_PROBLEM_MESSAGE
from contests.policies.practice import list_conflicting_participations, validate_practice
from problems.models import Problem


def list_problem_participations(user: User, problem: Problem) -> list[Participation]:
    """Return the opened participations of `user` whose activity includes `problem`.

    They are in order of priority for a new submission: exams, then activities with secret results,
    then other homework, each by due date.
    """
    participations = user.participations.started()
    # A fast path for practice, which is the common case.
    if not participations.filter(activity__activity_problems__problem=problem).exists():
        return []
    running_activity_ids = user.participations.open().values_list("activity", flat=True)
    available = ActivityProblem.objects.filter(problem=problem).available(running_activity_ids)
    participations = participations.filter(activity__in=available.values("activity"))
    return sorted(participations.select_related("activity"), key=_get_priority_key)


def get_current_activity_problem(user: Viewer, problem: Problem) -> ActivityProblem | None:
    """Return the activity problem that a submission to `problem` would count for now."""
    if user.is_authenticated:
        for participation in list_problem_participations(user, problem):
            if participation.is_open:
                return participation.activity.activity_problems.get(problem=problem)
    return None


def get_open_participation(
    user: User, contest_id: str, at: datetime | None = None
) -> Participation:
    """Raise PermissionDenied unless it is open at `at`, by default the request's arrival time."""
    participation = None
    with suppress(ValueError):  # `contest_id` is not a UUID
        matches = user.participations.filter(activity__uuid=UUID(contest_id))
        participation = matches.select_related("activity").first()
    if participation is None or not participation.has_opened:
        raise PermissionDenied(
            _("You are not a participant in this activity, or it has not started for you.")
        )
    if (at or get_arrival_time()) >= participation.closes_at:
        raise PermissionDenied(
            _("Your time for “%(activity)s” is over.") % {"activity": participation.activity}
        )
    return participation


def get_target_participation(
    user: User,
    problem: Problem,
    participations: list[Participation],
    *,
    contest_id: str,
    submitted_at: datetime,
) -> Participation:
    """Return the participation in `contest_id`, if it accepts work on `problem` at `submitted_at`.

    `participations` is the result of `list_problem_participations`.
    """
    participation = get_open_participation(user, contest_id, submitted_at)
    activity = participation.activity
    if participation not in participations:
        if activity.activity_problems.revoked().filter(problem=problem).exists():
            raise PermissionDenied(REVOKED_PROBLEM_MESSAGE)
        message = _("This problem is not part of “%(activity)s”.")
        raise ValidationError({"problem_id": message % {"activity": activity}})
    if activity.counts_as_practice:
        validate_practice(list_conflicting_participations(participation, participations))
    return participation


def _get_priority_key(participation: Participation) -> tuple[bool, bool, datetime]:
    activity = participation.activity
    return not activity.is_exam, activity.counts_as_practice, participation.due_at
