"""Retries exam code that had the wrong language selected, when its author cannot resubmit."""

from django.db.models import Q
from django.utils import timezone

from contests.models import Activity, ActivitySubmission
from contests.scoring import ScoringRule
from contests.selectors.compile_errors import filter_compile_errors
from contests.services.auto_submission import build_submission, submit_for_student
from contests.services.scores import recompute_scores
from judging.engine.language_detection import detect_languages
from judging.models import Judgement, Submission
from judging.selectors.languages import get_available_language_keys


def retry_after_compile_error(judgement: Judgement) -> None:
    submission = judgement.submission
    if not submission.is_normal or judgement.is_rejudge:
        return
    # If the last attempt counts, retrying a student's own submission could lower the score.
    cannot_resubmit = Q(
        ~Q(participation__activity__scoring_rule=ScoringRule.LAST),
        participation__activity__kind=Activity.Kind.EXAM,
        participation__closes_at__lte=timezone.now(),
    )
    links = filter_compile_errors(ActivitySubmission.objects.filter(submission=submission))
    links = links.filter(Q(is_auto_submitted=True) | cannot_resubmit)
    if (link := links.first()) and (language := _select_retry_language(link, submission)):
        _resubmit_code(link, submission, language)


def _select_retry_language(link: ActivitySubmission, submission: Submission) -> str | None:
    """Try each detected language once, so a syntax error in the right language is final."""
    same_code = link.participation.activity_submissions.filter(
        activity_problem=link.activity_problem_id, code_hash=link.code_hash
    )
    tried_keys = set(same_code.values_list("submission__language", flat=True))
    allowed_keys = filter(
        link.participation.activity.allows_language,
        get_available_language_keys(submission.problem),
    )
    candidate_keys = set(allowed_keys) - tried_keys
    if "python3" in tried_keys:
        candidate_keys.discard("pypy3")  # PyPy has the same syntax as CPython
    return next((key for key in detect_languages(submission.code) if key in candidate_keys), None)


def _resubmit_code(link: ActivitySubmission, original: Submission, language: str) -> None:
    participation, activity_problem = link.participation, link.activity_problem
    submission = build_submission(
        participation,
        activity_problem,
        language=language,
        code=original.code,
        created_at=original.created_at,
    )
    submit_for_student(participation, activity_problem, submission)
    recompute_scores(participation.activity_id, [participation.user_id])
