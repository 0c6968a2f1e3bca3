"""Creates submissions and test runs, for both the site and the API."""

import uuid
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors.rate_limits import get_retry_after_s
from common.db.batching import run_in_batches
from common.db.write_lock import atomic_with_lock_retry
from common.rate_limits import RateLimitError
from common.request_time import get_arrival_time, get_text_arrival_time
from judging.extensions import get_submission_policy
from judging.models import IS_NORMAL, Submission
from judging.selectors.problems import list_judging_errors
from judging.services.llm_usage import check_llm_quota
from judging.services.queue import enqueue_submission
from judging.services.validation import get_archive_language, validate_archive, validate_solution
from problems.models import LlmSettings, Problem

MAX_INPUT_CHARS = 262_144
LANGUAGE_ALIASES = {"python": "python3"}
TEST_RUN_LIFETIME = timedelta(days=1)


def create_submission(
    user: User, problem: Problem, *, contest_id: str = "", **solution: Any
) -> Submission:
    """Validate, save and enqueue a submission.

    `solution` is `language`, `code` and an optional `file_name`, or else a zip as `file`.
    """
    submission = Submission(user=user, problem=problem)
    return _validate_and_enqueue(submission, contest_id=contest_id, **solution)


def create_test_run(
    user: User, problem: Problem, *, custom_input: str | None = None, **solution: Any
) -> Submission:
    """Run on `custom_input`, or on the samples if it is None. A bundle runs its whole script."""
    if problem.is_remote:
        message = _("Test runs are not available, because another site judges this problem.")
        raise ValidationError({"problem_id": message})
    if problem.is_bundle:
        if custom_input is not None:
            raise ValidationError({"input": _("This problem does not accept custom input.")})
    elif custom_input is None and not (problem.version and problem.version.samples):
        raise ValidationError({"input": _("This problem has no samples. Enter a custom input.")})
    if custom_input:
        if len(custom_input) > MAX_INPUT_CHARS:
            message = _("The input is longer than %(limit)s characters.")
            raise ValidationError({"input": message % {"limit": f"{MAX_INPUT_CHARS:,}"}})
        custom_input = _normalize_newlines(custom_input).removesuffix("\n") + "\n"
    test_run = Submission(
        user=user, problem=problem, purpose=Submission.Purpose.TEST_RUN, custom_input=custom_input
    )
    return _validate_and_enqueue(test_run, **solution)


def delete_expired_test_runs() -> None:
    """Delete the test runs and hack steps that are older than `TEST_RUN_LIFETIME`.

    Verification runs are excluded, since they are deleted with their `Verification`.
    """
    expired = Submission.all_objects.filter(
        ~IS_NORMAL, verification=None, created_at__lt=timezone.now() - TEST_RUN_LIFETIME
    )
    run_in_batches(
        expired.values_list("pk", flat=True),
        lambda batch_ids: Submission.all_objects.filter(pk__in=batch_ids).delete(),
    )


def delete_artifact_on_commit(submission: Submission) -> None:
    if submission.artifact:
        transaction.on_commit(lambda: submission.artifact.delete(save=False), robust=True)


def _validate_and_enqueue(
    submission: Submission,
    *,
    contest_id: str = "",
    language: str = "",
    code: str = "",
    file_name: str = "",
    file: "UploadedFile[bytes] | None" = None,
) -> Submission:
    if file:
        submission.created_at = get_arrival_time()
        submission.language = get_archive_language(submission.problem)
        submission.file_name = file.name or ""
    else:
        submission.created_at = get_text_arrival_time()
        submission.language = LANGUAGE_ALIASES.get(language, language)
        submission.code = _normalize_newlines(code).removeprefix("\ufeff")
        submission.file_name = file_name
    _validate_problem(submission)
    validate_solution(submission, file)
    if file:
        _check_rate_limit(submission)  # before the slow validation, and again under the lock
        validate_archive(submission.problem, file)
        submission.artifact.save(f"artifacts/{uuid.uuid4()}.zip", file, save=False)
    try:
        with atomic_with_lock_retry():
            _check_rate_limit(submission)
            submission.save()
            enqueue_submission(submission)
            get_submission_policy().register_submission(submission, contest_id)
    except BaseException:
        submission.artifact.delete(save=False)
        raise
    return submission


def _normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n")  # browsers submit every line break as CRLF


def _validate_problem(submission: Submission) -> None:
    problem = submission.problem
    if problem.is_paper:
        message = _("This is an objective paper, so it does not accept code.")
        raise ValidationError({"problem_id": message})
    if not (problem.version_id or problem.is_remote) and submission.custom_input is None:
        raise ValidationError({"problem_id": _("This problem has no tests yet.")})
    if errors := list_judging_errors(problem):
        raise ValidationError({"problem_id": errors})
    if problem.is_bundle and problem.evaluation.uses_llm:
        check_llm_quota(submission.user, LlmSettings.load())


def _check_rate_limit(submission: Submission) -> None:
    """Normal submissions have one limit, and all the user's other runs share another."""
    user, is_normal = submission.user, submission.is_normal
    limit = settings.SUBMISSIONS_PER_MINUTE if is_normal else settings.RUNS_PER_MINUTE
    earlier = Submission.all_objects.filter(IS_NORMAL if is_normal else ~IS_NORMAL, user=user)
    if retry_after_s := get_retry_after_s(user, earlier, time_field="created_at", per_minute=limit):
        message = _("You are submitting too quickly. Try again in %(seconds)d s.")
        raise RateLimitError(message % {"seconds": retry_after_s}, retry_after_s)
