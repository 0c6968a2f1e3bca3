"""The interface through which `courses` reaches activities without importing `contests`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol

from common.extensions import load_extension

if TYPE_CHECKING:
    from courses.models import Course, Enrollment


class CourseActivityProvider(Protocol):
    def has_student_work(self, course: "Course") -> bool:
        """Return whether any activity of `course` has submissions, drafts or grades."""

    def has_participated(self, enrollment: "Enrollment") -> bool:
        """Return whether the student has started, submitted or been graded in the course."""

    def has_running_exam_or_contest(self, course: "Course") -> bool: ...

    def count_pending_late_work(self, course: "Course") -> Iterable[Any]:
        """Return a row for each activity that has late uploads awaiting review."""

    def sync_participations(self, course: "Course", user_ids: list[int]) -> None:
        """Make the participations of `user_ids` match their enrollments.

        Call this in the transaction that changes the enrollments.
        """

    def unpublish_activities(self, course: "Course") -> None: ...

    def delete_unused_activities(self, course_id: int) -> bool:
        """Delete all activities in batches. Return False, and keep all, if any is in use."""


def get_course_activity_provider() -> CourseActivityProvider:
    provider: CourseActivityProvider = load_extension("COURSE_ACTIVITY_PROVIDER")
    return provider
