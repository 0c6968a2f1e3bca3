"""Links a new submission to the participations that it counts for."""

from contests.extensions import get_activity_submission_validator
from contests.models import ActivityProblem, ActivitySubmission, Participation
from contests.models.activity_submissions import compute_code_hash
from contests.policies.languages import accepts_language, validate_language
from contests.policies.practice import can_share_submission, validate_practice
from contests.selectors.participations import get_target_participation, list_problem_participations
from contests.services.scores import recompute_scores
from judging.models import Submission


def link_submission(submission: Submission, contest_id: str) -> None:
    """Raise PermissionDenied or ValidationError if an activity does not allow `submission`."""
    participations = list_problem_participations(submission.user, submission.problem)
    if not submission.is_normal:
        _validate_test_run(submission, participations, contest_id)
        return
    for participation in _select_participations(submission, participations, contest_id):
        activity = participation.activity
        activity_problem = activity.activity_problems.get(problem=submission.problem)
        create_activity_submission(submission, participation, activity_problem)
        recompute_scores(activity.pk, [submission.user_id])


def create_activity_submission(
    submission: Submission,
    participation: Participation,
    activity_problem: ActivityProblem,
    *,
    is_auto_submitted: bool = False,
) -> None:
    activity_submission = ActivitySubmission(
        submission=submission,
        participation=participation,
        activity_problem=activity_problem,
        code_hash=compute_code_hash(submission.code),
        is_auto_submitted=is_auto_submitted,
    )
    get_activity_submission_validator().validate_activity_submission(activity_submission)
    activity_submission.save()


def _select_participations(
    submission: Submission, participations: list[Participation], contest_id: str
) -> list[Participation]:
    """Return the `participations` that `submission` counts for, or an empty list for practice.

    The first item is the primary participation: the one in the activity `contest_id`. Without
    `contest_id`, it is the first open participation, so that a student who submits from the problem
    list still gets credit. The other items are open homework that `can_share_submission` allows.
    """
    problem, submitted_at = submission.problem, submission.created_at
    running = [other for other in participations if submitted_at < other.closes_at]
    if contest_id:
        primary = get_target_participation(
            submission.user,
            problem,
            participations,
            contest_id=contest_id,
            submitted_at=submitted_at,
        )
    elif running:
        primary = running[0]
    else:
        validate_practice(
            other for other in participations if not other.activity.counts_as_practice
        )
        return []
    validate_language(primary.activity, problem, submission.language)
    shared = [
        other
        for other in running
        if other != primary
        and accepts_language(other.activity, problem, submission.language)
        and can_share_submission(primary, other, participations)
    ]
    return [primary, *shared]


def _validate_test_run(
    submission: Submission, participations: list[Participation], contest_id: str
) -> None:
    """Apply the language restriction of one running activity: an exam, `contest_id`, or any."""
    running = [
        participation.activity
        for participation in participations
        if submission.created_at < participation.closes_at
    ]
    preferred = [
        activity for activity in running if activity.is_exam or activity.contest_id == contest_id
    ]
    if activities := preferred or running:
        validate_language(activities[0], submission.problem, submission.language)
