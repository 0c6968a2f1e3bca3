from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.models import Viewer
from contests.models import (
    Activity,
    ActivityProblem,
    ActivitySubmission,
    Draft,
    GradeOverride,
    LateWork,
    Participation,
)
from courses.models import AccessLevel
from objective.models import Attempt
from problems.models import Problem


class ActivityAccess(NamedTuple):
    """An activity, with one viewer's participation and access level."""

    activity: Activity
    participation: Participation | None
    access_level: AccessLevel


def get_activity_access_or_404(viewer: Viewer, uuid: UUID | str) -> ActivityAccess:
    activity = get_object_or_404(Activity, uuid=uuid)
    access_level = activity.get_access_level(viewer)
    participation = None
    if viewer.is_authenticated:
        participation = next(iter(activity.participations.filter(user=viewer.pk)), None)
    if not activity.is_visible_at_level(access_level, participation):
        raise Http404
    return ActivityAccess(activity, participation, access_level)


def list_visible_contests(viewer: Viewer) -> QuerySet[Activity]:
    """Return the contests, latest first, annotated with `participant_count`."""
    contests = Activity.objects.visible_to(viewer).filter(kind=Activity.Kind.CONTEST)
    contests = contests.select_related("course").defer("instructions", "instructions_html")
    is_official = Q(participations__is_virtual=False, participations__is_withdrawn=False)
    participant_count = Count("participations", filter=is_official)
    return contests.annotate(participant_count=participant_count).order_by("-ends_at", "-pk")


def has_student_work(activity_problems: QuerySet[ActivityProblem]) -> bool:
    """Whether any of `activity_problems` has a submission, draft, upload, override or attempt."""
    for model in (ActivitySubmission, Draft, LateWork, GradeOverride):
        if model.objects.filter(activity_problem__in=activity_problems).exists():
            return True
    papers = activity_problems.filter(problem__kind=Problem.Kind.PAPER)
    return any(
        Attempt.objects.filter(paper=paper_id, contest_id=str(activity_uuid)).exists()
        for paper_id, activity_uuid in papers.values_list("problem", "activity__uuid")
    )
