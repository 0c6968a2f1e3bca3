"""Starts, saves and submits attempts, for both the site and the API."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from accounts.selectors.rate_limits import get_retry_after_s
from common.db.write_lock import atomic_with_lock_retry
from common.rate_limits import RateLimitError
from common.request_time import get_text_arrival_time
from objective.exceptions import AttemptClosedError
from objective.extensions import (
    PRACTICE_CONTEST_ID,
    AttemptConstraints,
    AttemptVisibility,
    get_attempt_policy,
)
from objective.models import Attempt, PaperSettings, PaperVersion
from objective.policies import get_attempt_visibility
from objective.selectors.attempts import (
    AttemptContext,
    count_remaining_attempts,
    get_practice_context,
    get_user_attempts,
)
from problems.models import Problem

from .answers import (
    AnswerUpdate,
    apply_answer_update,
    encode_api_answers,
    map_choices_to_version,
    merge_answers,
)
from .regrades import sync_unsubmitted_version
from .scores import finalize_attempt, save_choices, send_attempts_scored
from .versions import get_or_create_current_version

Answers = Mapping[str, Sequence[str]]  # option keys by question ID


def start_attempt(user: User, paper: Problem, contest_id: str = PRACTICE_CONTEST_ID) -> Attempt:
    """Return the open attempt of `user`, creating one if there is none."""
    context = _get_attempt_context(user, paper, contest_id)
    while True:
        version = get_or_create_current_version(paper)
        with transaction.atomic():
            if attempt := get_user_attempts(user, paper, context).filter(submitted_at=None).first():
                return attempt
            if _is_current_version(paper, version):
                attempt = _build_attempt(user, paper, version, context)
                attempt.save()
                return attempt


def resume_attempt(attempt: Attempt) -> tuple[Attempt, bool]:
    """Move an open attempt to the current version. Also return whether a selection was lost."""
    version = get_or_create_current_version(attempt.paper)
    if version.pk == attempt.version_id:
        return attempt, False
    with transaction.atomic():
        attempt = _get_attempt_for_update(attempt)
        if attempt.submitted_at or not _is_current_version(attempt.paper, version):
            return attempt, False
        choices = map_choices_to_version(attempt, version)
        is_lossy = sum(map(int.bit_count, choices)) < sum(map(int.bit_count, attempt.choices))
        attempt.version, attempt.choices = version, choices
        attempt.save(update_fields=["version", "choices"])
    return attempt, is_lossy


@atomic_with_lock_retry()
def save_answers(
    attempt: Attempt,
    answers: Answers,
    *,
    revision: int,
    changed_at: Mapping[str, float] | None = None,
) -> Attempt:
    """Merge `answers` if the request met the deadline. Rescore if it has since been submitted."""
    attempt, arrived_at = _get_attempt_for_update(attempt), get_text_arrival_time()
    if not attempt.accepts_answers(arrived_at):
        raise AttemptClosedError
    update = AnswerUpdate(revision=revision, answers=answers, changed_at=changed_at)
    apply_answer_update(attempt, update, arrived_at)
    if attempt.is_auto_submitted:
        attempt.submitted_at = _compute_auto_submit_time(attempt)
    save_choices(attempt)
    return attempt


@transaction.atomic
def apply_late_answers(attempt: Attempt, update: AnswerUpdate) -> None:
    """Merge a clamped `update` that staff accepted. `submitted_at` does not change."""
    attempt = _get_attempt_for_update(attempt)
    merge_answers(attempt, update)
    save_choices(attempt)


def submit_attempt(attempt: Attempt, answers: Answers, *, revision: int) -> Attempt:
    """Merge `answers` and submit. Idempotent. After the deadline, `answers` is ignored."""
    arrived_at = get_text_arrival_time()
    if not attempt.accepts_answers(arrived_at):
        return auto_submit_if_overdue(attempt)
    if attempt.submitted_at:
        context = _build_auto_submit_context(attempt)
    else:
        context = _get_attempt_context(attempt.user, attempt.paper, attempt.contest_id)
    current_version = get_or_create_current_version(attempt.paper)
    with atomic_with_lock_retry():
        attempt = _get_attempt_for_update(attempt)
        if attempt.accepts_answers(arrived_at):  # the deadline may have moved earlier
            update = AnswerUpdate(revision=revision, answers=answers)
            apply_answer_update(attempt, update, arrived_at)
            if attempt.submitted_at:
                attempt.submitted_at, attempt.is_auto_submitted = arrived_at, False
                save_choices(attempt)
            else:
                _check_attempt_limit(attempt.user, attempt.paper, context)
                sync_unsubmitted_version(attempt.version, current_version)
                finalize_attempt(attempt, context, arrived_at)
                send_attempts_scored([attempt])
    return auto_submit_if_overdue(attempt)


def auto_submit_if_overdue(attempt: Attempt) -> Attempt:
    if not attempt.is_overdue:
        return attempt
    current_versions = {attempt.paper_id: get_or_create_current_version(attempt.paper)}
    with transaction.atomic():
        auto_submit_attempts([attempt.pk], current_versions)
        return _get_attempt_for_update(attempt)


def auto_submit_attempts(
    attempt_ids: Sequence[int], current_versions: Mapping[int, PaperVersion]
) -> None:
    """Submit the attempts in `attempt_ids` that are still overdue. Call this in a transaction.

    `current_versions` is keyed by paper ID.
    """
    candidates = Attempt.objects.filter(pk__in=attempt_ids)
    attempts = [attempt for attempt in candidates if attempt.is_overdue]
    versions = PaperVersion.objects.in_bulk({attempt.version_id for attempt in attempts})
    for version in versions.values():
        sync_unsubmitted_version(version, current_versions[version.paper_id])
    for attempt in attempts:
        attempt.version, attempt.is_auto_submitted = versions[attempt.version_id], True
        context = _build_auto_submit_context(attempt)
        finalize_attempt(attempt, context, _compute_auto_submit_time(attempt))
    send_attempts_scored(attempts)


def create_submitted_attempt(
    user: User,
    paper: Problem,
    answers: Mapping[str, Sequence[str | bool]],
    contest_id: str = PRACTICE_CONTEST_ID,
) -> Attempt:
    """Start and submit in one step. `answers` has booleans for true/false questions."""
    arrived_at, context = get_text_arrival_time(), _get_attempt_context(user, paper, contest_id)
    while True:
        version = get_or_create_current_version(paper)
        choices, invalid_answers = encode_api_answers(answers, version)
        with atomic_with_lock_retry():
            if _is_current_version(paper, version):
                if contest_id:  # replace the attempt that was open on the site at `arrived_at`
                    was_open = Q(submitted_at=None) | Q(is_auto_submitted=True)
                    site_attempts = get_user_attempts(user, paper, context).filter(was_open)
                    site_attempts.exclude(closes_at__lte=arrived_at).delete()
                attempt = _build_attempt(user, paper, version, context)
                attempt.choices, attempt.invalid_answers = choices, invalid_answers
                finalize_attempt(attempt, context, arrived_at)
                send_attempts_scored([attempt])
                return attempt


def record_attempt_view(user: Viewer, attempt: Attempt) -> AttemptVisibility:
    """Return what `user` may see. Call this whenever `attempt` is displayed.

    It records that the student has seen the answer key, after which new attempts do not count.
    """
    if attempt.submitted_at is None:
        return AttemptVisibility.ANSWERS
    visibility = get_attempt_visibility(user, attempt.paper, attempt.contest_id)
    if visibility.reveals_answer_key and attempt.user_id == user.pk and not attempt.has_seen_key:
        attempt.has_seen_key = True
        attempt.save(update_fields=["has_seen_key"])
    return visibility


def _get_attempt_context(user: User, paper: Problem, contest_id: str) -> AttemptContext:
    constraints = get_attempt_policy().get_constraints(user, paper, contest_id)
    return AttemptContext(constraints) if constraints else get_practice_context(user, paper)


def _build_auto_submit_context(attempt: Attempt) -> AttemptContext:
    return AttemptContext(AttemptConstraints(attempt.contest_id, None, attempt.closes_at))


def _compute_auto_submit_time(attempt: Attempt) -> datetime:
    """Return the time of the last answer, capped to just before `closes_at`.

    If the deadline has moved earlier than that answer, the activity's scoring would otherwise
    ignore the whole attempt, including the answers that were in time.
    """
    assert attempt.closes_at is not None
    latest_time = max(attempt.started_at, attempt.closes_at - timedelta.resolution)
    return min(attempt.saved_at or attempt.started_at, latest_time)


def _get_attempt_for_update(attempt: Attempt) -> Attempt:
    queryset = Attempt.objects.select_for_update(of=["self"]).select_related("version")
    locked_attempt = queryset.get(pk=attempt.pk)
    locked_attempt.paper, locked_attempt.user = attempt.paper, attempt.user
    return locked_attempt


def _is_current_version(paper: Problem, version: PaperVersion) -> bool:
    return PaperSettings.for_paper(paper).revision == version.revision


def _build_attempt(
    user: User, paper: Problem, version: PaperVersion, context: AttemptContext
) -> Attempt:
    if not version.question_snapshots:
        raise ValidationError(_("This paper has no questions yet."))
    _check_attempt_limit(user, paper, context)
    # An activity has its own attempt limit, and may have many short papers.
    if not context.constraints.contest_id:
        _check_rate_limit(user)
    return Attempt(
        user=user,
        paper=paper,
        version=version,
        choices=[0] * len(version.question_snapshots),
        contest_id=context.constraints.contest_id,
        closes_at=context.constraints.closes_at,
    )


def _check_attempt_limit(user: User, paper: Problem, context: AttemptContext) -> None:
    if count_remaining_attempts(user, paper, context) == 0:
        raise ValidationError(_("You have used all your attempts at this paper."))


def _check_rate_limit(user: User) -> None:
    retry_after_s = get_retry_after_s(
        user,
        user.attempts.all(),
        time_field="started_at",
        per_minute=settings.SUBMISSIONS_PER_MINUTE,
    )
    if retry_after_s:
        message = _("You are starting attempts too quickly. Try again in %(seconds)s s.")
        raise RateLimitError(message % {"seconds": retry_after_s}, retry_after_s)
