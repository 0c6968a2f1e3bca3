"""Keeps the participations in a course's activities consistent with its enrollments."""

from collections import defaultdict
from functools import partial
from itertools import product

from common.db.batching import batch_job, run_in_batches
from contests.models import Activity
from contests.services.scheduling import create_participations, reschedule_participants
from courses.models import Enrollment


@batch_job("contests.sync_entries")
def sync_participations(classroom_id: int, user_ids: list[int]) -> None:
    """Add the students among `user_ids` to every activity, and withdraw the other users.

    `classroom_id` is the course's ID. Pending jobs store the argument under this name.
    """
    activities = Activity.objects.filter(course=classroom_id).order_by("-closes_at")
    id_pairs = list(product(activities.values_list("pk", flat=True), user_ids))
    run_in_batches(id_pairs, partial(_sync_batch, classroom_id))


def _sync_batch(course_id: int, id_pairs: list[tuple[int, int]]) -> None:
    user_ids_by_activity: dict[int, set[int]] = defaultdict(set)
    for activity_id, user_id in id_pairs:
        user_ids_by_activity[activity_id].add(user_id)
    students = Enrollment.objects.filter(course=course_id, role=Enrollment.Role.STUDENT)
    for activity in Activity.objects.filter(pk__in=user_ids_by_activity):
        user_ids = user_ids_by_activity[activity.pk]
        student_ids = set(students.filter(user__in=user_ids).values_list("user", flat=True))
        create_participations(activity, student_ids)
        activity.participations.filter(user__in=student_ids).update(is_withdrawn=False)
        activity.participations.filter(user__in=user_ids - student_ids).update(is_withdrawn=True)
        reschedule_participants(activity, user_ids)
