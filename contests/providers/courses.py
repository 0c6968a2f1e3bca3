"""Implements `courses.extensions.CourseActivityProvider`."""

from collections.abc import Iterable
from typing import Any

from django.utils import timezone

from contests.models import (
    Activity,
    ActivityProblem,
    ActivitySubmission,
    GradeOverride,
    LateWork,
    Participation,
    SharedAttempt,
)
from contests.selectors.activities import has_student_work
from contests.services.activities import delete_unused_activities
from contests.services.enrollments import sync_participations
from courses.models import Course, Enrollment
from objective.models import Attempt


class ActivityProvider:
    def has_student_work(self, course: Course) -> bool:
        return has_student_work(ActivityProblem.objects.filter(activity__course=course))

    def has_participated(self, enrollment: Enrollment) -> bool:
        course_id, user_id = enrollment.course_id, enrollment.user_id
        participations = Participation.objects.filter(activity__course=course_id, user=user_id)
        contest_ids = list(map(str, participations.values_list("activity__uuid", flat=True)))
        querysets = (
            participations.exclude(started_at=None),
            ActivitySubmission.objects.filter(participation__in=participations),
            GradeOverride.objects.filter(participation__in=participations),
            Attempt.objects.filter(user=user_id, contest_id__in=contest_ids),
            SharedAttempt.objects.filter(
                attempt__user=user_id, activity_problem__activity__course=course_id
            ),
        )
        return any(queryset.exists() for queryset in querysets)

    def has_running_exam_or_contest(self, course: Course) -> bool:
        now = timezone.now()
        running = course.activities.filter(is_published=True, starts_at__lte=now, closes_at__gt=now)
        return running.exclude(kind=Activity.Kind.HOMEWORK).exists()

    def count_pending_late_work(self, course: Course) -> Iterable[Any]:
        uploads = LateWork.objects.filter(participation__activity__course=course)
        return uploads.count_pending_by_activity()

    def sync_participations(self, course: Course, user_ids: list[int]) -> None:
        sync_participations.start(classroom_id=course.pk, user_ids=user_ids)

    def unpublish_activities(self, course: Course) -> None:
        course.activities.update(is_published=False)

    def delete_unused_activities(self, course_id: int) -> bool:
        return delete_unused_activities(Activity.objects.filter(course=course_id))
