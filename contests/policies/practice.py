"""Prevents practice and homework from revealing results that another activity keeps secret.

In each function, `participations` are those of one user whose activity includes the same problem.
"""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from contests.models import Participation


def validate_practice(participations: Iterable[Participation]) -> None:
    """Raise PermissionDenied if one of `participations` is open or has unreleased results."""
    for participation in participations:
        activity = participation.activity
        if participation.is_open:
            message = _(
                "This problem is part of “%(activity)s”, so you can submit it only there "
                "(contest_id %(contest_id)s)."
            )
            raise PermissionDenied(
                message % {"activity": activity, "contest_id": activity.contest_id}
            )
        if not activity.is_finalized:
            message = _(
                "You can practice this problem after the results of “%(activity)s” are released."
            )
            raise PermissionDenied(message % {"activity": activity})


def list_conflicting_participations(
    homework: Participation, participations: Iterable[Participation]
) -> list[Participation]:
    """Return the open participations for which submitting to `homework` would be a free attempt.

    Another course cannot block `homework`, except by an exam, which the student starts and can
    finish.
    """
    course_ids = (None, homework.activity.course_id)
    return [
        other
        for other in participations
        if other.is_open
        and not other.activity.counts_as_practice
        and (other.activity.is_exam or other.activity.course_id in course_ids)
    ]


def can_share_submission(
    source: Participation, target: Participation, participations: Iterable[Participation]
) -> bool:
    """Whether a submission for `source` also counts for `target`.

    Only homework qualifies, and only if sharing neither reveals nor hides a verdict.
    """
    if target.activity.counts_as_practice:
        return not list_conflicting_participations(target, participations)
    is_hidden_homework = source.activity.is_homework and not source.activity.shows_verdicts
    return target.activity.is_homework and is_hidden_homework
