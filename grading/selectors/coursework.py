"""Lists of activities: a student's due work and grades, and a course's progress."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Value
from django.utils import timezone

from accounts.models import User
from contests.models import Activity, Clarification, Participation, Standing
from contests.selectors.compile_errors import build_compile_error_filter
from courses.models import Course
from grading.selectors.gradebook import Grade, Gradebook


class CourseworkRow(NamedTuple):
    activity: Activity
    participation: Participation
    is_grade_visible: bool
    grade: Grade | None  # None if it is hidden, excused or not yet due


class ActivityProgress(NamedTuple):
    activity: Activity
    submitter_count: int
    unanswered_count: int  # of clarification requests


def list_due_participations(user: User) -> QuerySet[Participation]:
    return (
        user.participations.filter(
            closes_at__gt=timezone.now(), is_withdrawn=False, activity__is_published=True
        )
        .exclude(is_excused=True)
        .exclude(activity__course__is_archived=True)
        .select_related("activity__course")
        .order_by("due_at")
    )


def list_coursework(gradebook: Gradebook, student: User) -> list[CourseworkRow]:
    """Return a row for each published activity, with a grade only if `gradebook` includes it."""
    participations = (
        student.participations.filter(
            activity__course=gradebook.course, activity__is_published=True, is_withdrawn=False
        )
        .select_related("activity")
        .order_by("activity__ends_at", "activity")
    )
    grades = {column.activity.pk: column.get_grade(student.pk) for column in gradebook.columns}
    return [
        CourseworkRow(
            participation.activity,
            participation,
            is_grade_visible=participation.activity_id in grades,
            grade=grades.get(participation.activity_id),
        )
        for participation in participations
    ]


def list_activity_progress(course: Course) -> list[ActivityProgress]:
    activities = list(course.activities.all())
    standings = Standing.objects.filter(
        Q(has_scores=True) | Q(build_compile_error_filter()),
        activity__in=activities,
        is_public=Value(False),
        is_official=Value(True),
    )
    submitter_counts = dict(standings.values_list("activity").annotate(Count("pk")))
    questions = Clarification.objects.filter(activity__in=activities, answered_at=None).order_by()
    unanswered_counts = dict(questions.values_list("activity").annotate(Count("pk")))
    return [
        ActivityProgress(
            activity, submitter_counts.get(activity.pk, 0), unanswered_counts.get(activity.pk, 0)
        )
        for activity in activities
    ]
