from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from contests.models import Activity, ActivitySubmission, Draft, Participation
from contests.scoring import ScoringRule
from contests.services.auto_submission import repeat_auto_submission
from contests.services.submissions import link_submission
from judging.engine.verdicts import Verdict
from judging.extensions import ResultVisibility
from judging.models import IS_NORMAL, Submission


class ActivitySubmissionPolicy:
    """Implements `judging.extensions.SubmissionPolicy`."""

    def register_submission(self, submission: Submission, contest_id: str) -> None:
        link_submission(submission, contest_id)
        if submission.is_normal:
            drafts = Draft.objects.filter(
                participation__activity_submissions__submission=submission,
                activity_problem__problem=submission.problem_id,
            )
            repeat_auto_submission(drafts, submission.created_at)

    def validate_activity_submission(self, activity_submission: ActivitySubmission) -> None:
        """A hook for subclasses. See `contests.extensions.ActivitySubmissionValidator`."""

    def get_exam_filter(self, user: User) -> Q | None:
        exam = Participation.objects.get_active_exam(user)
        return Q(activity_submissions__participation=exam) if exam else None

    def get_readable_filter(self, user: User) -> Q:
        if exam := Participation.objects.get_active_exam(user):
            is_test_run = Q(~IS_NORMAL, created_at__gte=exam.opens_at)
            is_exam_submission = Q(activity_submissions__participation=exam)
            if not exam.activity.shows_verdicts:
                is_exam_submission &= Q(judgement__verdict=Verdict.CE)
            return Q(user=user) & (is_test_run | is_exam_submission)
        staffed_links = ActivitySubmission.objects.filter(
            submission=OuterRef("pk"), participation__activity__in=Activity.objects.staffed_by(user)
        )
        return self.get_own_submissions_filter(user) | Q(Exists(staffed_links))

    def get_own_submissions_filter(self, user: User) -> Q:
        hidden_ids = _list_hidden_links().filter(participation__user=user).values("submission")
        return Q(user=user) & ~Q(pk__in=hidden_ids)

    def get_hidden_result_filter(self) -> Q:
        return Q(Exists(_list_hidden_links().filter(submission=OuterRef("pk"))))

    def get_public_filter(self) -> Q:
        """Exam results never become public, even after the release."""
        counts_as_practice = Q(
            participation__activity__kind=Activity.Kind.HOMEWORK,
            participation__activity__shows_verdicts=True,
        )
        is_secret = Q(participation__activity__kind=Activity.Kind.EXAM)
        is_secret |= Q(participation__activity__is_finalized=False)
        secret_links = ActivitySubmission.objects.filter(
            is_secret, ~counts_as_practice, submission=OuterRef("pk")
        )
        return ~Q(Exists(secret_links))

    def is_test_run_restricted(self, submission: Submission) -> bool:
        """Return whether this test run of a bundle may report only its visible cases.

        The run is a full evaluation, so its whole result would be a free attempt or reveal a hidden
        verdict.
        """
        is_icpc = Q(activity__scoring_rule=ScoringRule.ICPC, closes_at__gt=submission.created_at)
        is_hidden = Q(activity__shows_verdicts=False, activity__is_finalized=False)
        participations = Participation.objects.started().filter(
            user=submission.user_id, activity__activity_problems__problem=submission.problem_id
        )
        return participations.filter(is_icpc | is_hidden).exists()

    def get_result_visibility(self, submission: Submission) -> ResultVisibility:
        """Return every restriction that any activity of `submission` imposes on its result."""
        linked = Participation.objects.filter(activity_submissions__submission=submission.pk)
        linked = linked.order_by("activity_submissions").select_related("activity")
        if not (visibilities := list(map(_build_result_visibility, linked))):
            return ResultVisibility()
        contest_ids, *restrictions = zip(*visibilities, strict=True)
        return ResultVisibility(contest_ids[0], *map(any, restrictions))

    def get_contest_ids(self, submissions: Iterable[Submission]) -> dict[int, str]:
        """Map each submission ID to the activity of its first link, which it was made for."""
        links = ActivitySubmission.objects.filter(submission__in=submissions).order_by("-pk")
        rows = links.values_list("submission", "participation__activity__uuid")
        return {submission_id: str(activity_uuid) for submission_id, activity_uuid in rows}


def _list_hidden_links() -> QuerySet[ActivitySubmission]:
    """Return the links whose results are hidden from the submission's author.

    A compile error is never hidden: it depends on no test, and its author needs it in time.
    """
    return ActivitySubmission.objects.filter(
        participation__activity__shows_verdicts=False, participation__activity__is_finalized=False
    ).exclude(submission__judgement__verdict=Verdict.CE)


def _build_result_visibility(participation: Participation) -> ResultVisibility:
    activity = participation.activity
    is_in_progress = participation.is_open or not activity.is_finalized
    is_secret = is_in_progress and not activity.counts_as_practice
    return ResultVisibility(
        activity.contest_id,
        is_hidden_from_others=is_secret or activity.course_id is not None,
        is_feedback_limited=is_secret,
        is_hidden_from_author=not activity.is_result_visible(is_paper=False),
    )
