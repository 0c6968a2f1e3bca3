"""Grades and feedback that a teacher or an assistant enters manually."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from common.audit import log_change
from contests.models import ActivityProblem, GradeOverride, Participation
from contests.services.participation_overrides import convert_virtual_participation
from contests.services.scheduling import reschedule_participants


@transaction.atomic
def set_grade_override(
    participation: Participation,
    activity_problem: ActivityProblem,
    *,
    points: int | None,
    comment: str,
    author: User,
) -> None:
    """`points` is in hundredths. None keeps the judged score, and without a `comment` it deletes
    the override."""
    subject = f"{activity_problem.label} for {participation.user}"
    if points is None and not comment:
        participation.grade_overrides.filter(activity_problem=activity_problem).delete()
        summary = f"Removed the override of {subject}."
    else:
        GradeOverride.objects.update_or_create(
            participation=participation,
            activity_problem=activity_problem,
            defaults={
                "points": points,
                "max_points": activity_problem.points,
                "comment": comment,
                "graded_at": timezone.now(),
            },
        )
        if points is None:
            summary = f"Commented on {subject}: {comment}"
        else:
            summary = f"Set the grade of {subject} to {points / 100:g}: {comment}"
            convert_virtual_participation(participation)
    participation.activity.refresh_from_db()
    reschedule_participants(participation.activity, [participation.user_id])
    log_change(author, participation.activity, summary)
