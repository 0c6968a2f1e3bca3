"""An attempt at a paper counts for every homework that includes it and was open at the time."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

from common.db.batching import batch_job, run_in_batches
from contests.models import Activity, ActivityProblem, Participation, SharedAttempt
from contests.services.practice import link_shared_attempts
from contests.services.scores import recompute_scores
from objective.models import Attempt
from problems.models import Problem


def share_attempts(contest_id: str, user_ids: Collection[int]) -> None:
    """Link these users' attempts for one homework to their other homework, and rescore it."""
    paper_ids = ActivityProblem.objects.filter(
        activity__uuid=contest_id,
        activity__kind=Activity.Kind.HOMEWORK,
        problem__kind=Problem.Kind.PAPER,
    ).values("problem")
    participations = Participation.objects.filter(user__in=user_ids)
    targets = Activity.objects.filter(
        kind=Activity.Kind.HOMEWORK,
        pk__in=participations.values("activity"),
        activity_problems__problem__in=paper_ids,
    )
    for target in targets.exclude(uuid=contest_id).distinct():
        for activity_problem in target.activity_problems.available().filter(problem__in=paper_ids):
            link_shared_attempts(target, activity_problem, participations.filter(activity=target))
        recompute_scores(target.pk, user_ids)


@batch_job("contests.share_revealed_attempts")
def share_revealed_attempts(activity_id: int) -> None:
    """Share the attempts of homework whose scores have just become visible."""
    activity = Activity.objects.get(pk=activity_id)
    papers = activity.activity_problems.filter(problem__kind=Problem.Kind.PAPER)
    if activity.is_homework and papers.exists():
        user_ids = activity.participations.values_list("user", flat=True)
        run_in_batches(user_ids, partial(share_attempts, activity.contest_id))


@contextmanager
def preserve_shared_grades(activity: Activity, user_ids: Collection[int]) -> Iterator[None]:
    """Keep the grades of other homework while the block reopens attempts of `activity`."""
    links = SharedAttempt.objects.filter(
        attempt__contest_id=activity.contest_id,
        attempt__user__in=user_ids,
        attempt__is_auto_submitted=True,
    ).select_related("attempt", "activity_problem__activity")
    links_before = list(links) if activity.is_homework else []
    yield
    for link in links_before:
        if Attempt.objects.filter(pk=link.attempt_id, submitted_at=None).exists():
            _detach_reopened_attempt(link)


def _detach_reopened_attempt(link: SharedAttempt) -> None:
    """Closed homework keeps a copy of the attempt. Open homework waits for its resubmission."""
    attempt, target = link.attempt, link.activity_problem.activity
    link.delete()
    if not target.participations.filter(user=attempt.user_id).open().exists():
        attempt.pk, attempt.uuid, attempt.contest_id = None, uuid4(), target.contest_id
        attempt.save(force_insert=True)
        SharedAttempt.objects.create(
            attempt=attempt, activity_problem=link.activity_problem, is_copy=True
        )
    recompute_scores(target.pk, [attempt.user_id])
