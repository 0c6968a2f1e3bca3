"""Counts existing work toward homework when its schedule or its problems change.

For example, a submission made after the deadline was practice. It counts once the deadline is
extended past it.
"""

from collections import Counter
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from contests.models import (
    Activity,
    ActivityProblem,
    ActivitySubmission,
    Participation,
    SharedAttempt,
    get_activity_attempts,
)
from contests.models.activity_submissions import compute_code_hash
from contests.policies.languages import accepts_language
from judging.models import Submission
from objective.models import Attempt


def link_practice_submissions(homework: Activity, participations: QuerySet[Participation]) -> bool:
    """Link eligible submissions and paper attempts. Return whether a submission was linked."""
    links = []
    for activity_problem in homework.activity_problems.available().select_related("problem"):
        if activity_problem.problem.is_paper:
            link_shared_attempts(homework, activity_problem, participations)
            _link_practice_attempts(homework, activity_problem, participations)
        else:
            links += _build_submission_links(homework, activity_problem, participations)
    return bool(ActivitySubmission.objects.bulk_create(links))


def link_shared_attempts(
    homework: Activity, activity_problem: ActivityProblem, participations: QuerySet[Participation]
) -> None:
    """Count attempts made for other homework toward `homework`, oldest first, up to its limit."""
    paper_id = activity_problem.problem_id
    sources = Activity.objects.filter(
        kind=Activity.Kind.HOMEWORK, activity_problems__problem=paper_id
    )
    # If `homework` shows scores, exclude the course's homework that still hides its scores, since a
    # shared attempt would reveal them.
    if homework.counts_as_practice:
        sources = sources.exclude(
            course=homework.course_id, shows_verdicts=False, is_finalized=False
        )
    source_uuids = sources.exclude(pk=homework.pk).values_list("uuid", flat=True)
    if not (contest_ids := list(map(str, source_uuids))):
        return
    counted = get_activity_attempts(homework).submitted()
    counted = counted.filter(paper=paper_id, user__in=participations.values("user"))
    attempt_counts = Counter(counted.values_list("user", flat=True))
    existing_links = SharedAttempt.objects.filter(
        Q(activity_problem=activity_problem) | Q(is_copy=True)
    )
    candidates = Attempt.objects.filter(
        paper=paper_id, contest_id__in=contest_ids, is_counted=True
    ).exclude(Exists(existing_links.filter(attempt=OuterRef("pk"))))
    eligible = _filter_by_window(candidates, "submitted_at", activity_problem, participations)
    links = []
    for attempt_id, user_id in eligible.order_by("submitted_at", "pk").values_list("pk", "user"):
        attempt_counts[user_id] += 1
        if attempt_counts[user_id] <= homework.max_paper_attempts:
            links.append(SharedAttempt(attempt_id=attempt_id, activity_problem=activity_problem))
    SharedAttempt.objects.bulk_create(links)


def _build_submission_links(
    homework: Activity, activity_problem: ActivityProblem, participations: QuerySet[Participation]
) -> list[ActivitySubmission]:
    blocking_links = ActivitySubmission.objects.filter(submission=OuterRef("pk"))
    # If `homework` hides verdicts, any existing link excludes a submission. Linking it would also
    # hide its verdict in the activity that it already counts for.
    if homework.shows_verdicts:
        # Another course must not read submissions to an exam, a contest or hidden homework.
        blocking_links = blocking_links.filter(
            ~Q(activity_problem__activity__kind=Activity.Kind.HOMEWORK)
            | Q(activity_problem=activity_problem)
            | Q(activity_problem__activity__shows_verdicts=False)
        )
    problem = activity_problem.problem
    candidates = Submission.objects.filter(~Exists(blocking_links), problem=problem)
    eligible = _filter_by_window(candidates, "created_at", activity_problem, participations)
    return [
        ActivitySubmission(
            submission=submission,
            participation_id=submission.participation_id,
            activity_problem=activity_problem,
            code_hash=compute_code_hash(submission.code),
        )
        for submission in eligible
        if accepts_language(homework, problem, submission.language)
    ]


def _link_practice_attempts(
    homework: Activity, activity_problem: ActivityProblem, participations: QuerySet[Participation]
) -> None:
    """Move the earliest attempts made without the answer key to `homework`, up to its limit."""
    paper = activity_problem.problem
    attempts = Attempt.objects.filter(paper=paper)
    candidates = attempts.in_practice().filter(is_counted=True).order_by("submitted_at", "pk")
    for attempt in _filter_by_window(candidates, "submitted_at", activity_problem, participations):
        counted = get_activity_attempts(homework).filter(paper=paper, user=attempt.user_id)
        if counted.count() < homework.max_paper_attempts:
            attempts.filter(pk=attempt.pk).update(contest_id=homework.contest_id)


def _filter_by_window(
    queryset: QuerySet[Any],
    time_field: str,
    activity_problem: ActivityProblem,
    participations: QuerySet[Participation],
) -> QuerySet[Any]:
    """Keep rows whose `time_field` is within their user's participation; add `participation_id`.

    `added_at` and `scheduled_at` exclude work from before the problem was really assigned, even if
    the start time is moved back.
    """
    lower_bounds = (
        activity_problem.added_at,
        F("user__participations__scheduled_at"),
        F("user__participations__opens_at"),
    )
    rows: QuerySet[Any] = queryset.filter(
        Q(*((f"{time_field}__gte", bound) for bound in lower_bounds)),
        Q((f"{time_field}__lt", F("user__participations__closes_at"))),
        user__participations__in=participations,
    ).annotate(participation_id=F("user__participations"))
    return rows
