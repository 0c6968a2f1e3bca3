from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from accounts.models import User
from common.request_time import get_text_arrival_time
from contests.models import Participation, get_activity_attempts
from contests.policies.practice import validate_practice
from contests.selectors.participations import get_target_participation, list_problem_participations
from objective.extensions import AttemptConstraints
from problems.models import Problem


def get_attempt_constraints(
    user: User, paper: Problem, contest_id: str
) -> AttemptConstraints | None:
    """Return None for practice. Raise PermissionDenied if `user` may not attempt `paper` now."""
    participations = list_problem_participations(user, paper)
    if not contest_id:
        validate_practice(participations)
        return None
    participation = get_target_participation(
        user, paper, participations, contest_id=contest_id, submitted_at=get_text_arrival_time()
    )
    # This happens when a student gets extra time after the results were released.
    attempts = paper.attempts.filter(user=user, started_at__gte=participation.opens_at)
    if attempts.filter(has_seen_key=True).exists():
        raise PermissionDenied(
            _("You have seen this paper's answer key, so you cannot attempt it again.")
        )
    attempt_limit = _get_attempt_limit(participation, paper)
    return AttemptConstraints(
        participation.activity.contest_id, attempt_limit, participation.closes_at
    )


def _get_attempt_limit(participation: Participation, paper: Problem) -> int:
    """Return the attempt limit of `participation` for `paper`.

    Shared attempts count toward the limit, but never block an attempt in progress.
    """
    activity = participation.activity
    if not activity.is_homework:
        return activity.max_paper_attempts
    attempts = get_activity_attempts(activity).filter(paper=paper, user=participation.user_id)
    if attempts.filter(submitted_at=None).exists():
        return activity.max_paper_attempts
    return activity.max_paper_attempts - attempts.exclude(contest_id=activity.contest_id).count()
