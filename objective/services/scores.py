"""Every write of `Attempt.score`: on submission, after an override and after a regrade."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.db import connection, transaction

from accounts.models import User
from common.db.batching import batch_job, run_in_batches
from objective.models import Attempt, AttemptQuerySet, PaperChange, PaperVersion, ScoreOverride
from objective.selectors.attempts import AttemptContext, has_seen_answer_key
from objective.selectors.scores import get_override_percents
from objective.signals import attempts_scored
from problems.messages import catalog


def finalize_attempt(attempt: Attempt, context: AttemptContext, submitted_at: datetime) -> None:
    """Score `attempt` and save it as submitted. The caller sends `attempts_scored`."""
    attempt.submitted_at = submitted_at
    attempt.score = attempt.version.scheme.compute_score(attempt.choices, {})
    if attempt.contest_id:
        attempt.is_counted = _is_counted_in_activity(attempt)
    else:
        attempt.is_counted = not context.is_editor and not has_seen_answer_key(attempt)
    # Set now, not when the result is displayed, or two concurrent attempts would both count.
    attempt.has_seen_key = context.reveals_answer_key
    attempt.save()


def save_choices(attempt: Attempt) -> None:
    """Save the choices, and recompute the score if `attempt` is already submitted."""
    if attempt.submitted_at is None:
        attempt.save(update_fields=["choices", "answer_times", "saved_at"])
        return
    attempt.score = _compute_score_with_overrides(attempt)
    if attempt.contest_id:
        attempt.is_counted = _is_counted_in_activity(attempt)
    attempt.save()
    send_attempts_scored([attempt])


def send_attempts_scored(attempts: Iterable[Attempt]) -> None:
    """Send the signal once for each activity among `attempts`."""
    user_ids_by_contest_id = defaultdict(set)
    for attempt in attempts:
        if attempt.contest_id:
            user_ids_by_contest_id[attempt.contest_id].add(attempt.user_id)
    for contest_id, user_ids in user_ids_by_contest_id.items():
        attempts_scored.send(Attempt, contest_id=contest_id, user_ids=list(user_ids))


@transaction.atomic
def override_question_score(
    attempt: Attempt, question_id: str, *, percent: int | None, comment: str, author: User
) -> None:
    """Set the credit for one answer. A `percent` of None removes the override."""
    queryset = Attempt.objects.select_related("version", "user")
    queryset = queryset.defer("version__question_snapshots", "version__explanations")
    attempt = queryset.get(pk=attempt.pk)
    parameters = {
        "number": attempt.version.scheme.index_by_question_id[question_id] + 1,
        "student": attempt.user.username,
    }
    if percent is None:
        attempt.overrides.filter(question_id=question_id).delete()
        summary = catalog.OVERRIDE_REMOVED.with_parameters(**parameters)
    else:
        fields = {"percent": percent, "comment": comment}
        attempt.overrides.update_or_create(question_id=question_id, defaults=fields)
        summary = catalog.OVERRIDE_SET.with_parameters(**parameters, **fields)
    old_score, attempt.score = attempt.score, _compute_score_with_overrides(attempt)
    attempt.save(update_fields=["score"])
    send_attempts_scored([attempt])
    PaperChange.objects.create(
        paper_id=attempt.paper_id,
        author=author,
        summary=summary,
        score_changes=[(attempt.user.username, old_score, attempt.score)],
    )


@batch_job("objective.rescore_attempts")
def rescore_attempts(edition_ids: list[int]) -> None:
    """`edition_ids` are `PaperVersion` IDs. Pending jobs store the argument under this name."""
    attempts = Attempt.objects.filter(version__in=edition_ids).order_by("-contest_id", "pk")
    if connection.in_atomic_block:
        run_in_batches(attempts.submitted().values_list("pk", flat=True), _rescore_batch)
    else:
        # Unchanged attempts are cheap, so a run of them would make the next batch too large.
        attempt_ids = [attempt.pk for attempt in _list_rescored_attempts(attempts)]
        run_in_batches(attempt_ids, _rescore_batch)


def _rescore_batch(attempt_ids: list[int]) -> None:
    """Read answer keys and overrides again, since either may change after the job starts."""
    attempts = _list_rescored_attempts(Attempt.objects.filter(pk__in=attempt_ids).order_by())
    Attempt.objects.bulk_update(attempts, ["score"])
    send_attempts_scored(attempts)


def _list_rescored_attempts(queryset: AttemptQuerySet) -> list[Attempt]:
    """Return the submitted attempts whose stored score is stale, with the new one unsaved."""
    attempts = list(queryset.submitted().only("version", "choices", "score", "user", "contest_id"))
    versions = PaperVersion.objects.filter(pk__in={attempt.version_id for attempt in attempts})
    schemes = {
        version.pk: version.scheme for version in versions.only("scoring_rules", "partial_credit")
    }
    overrides = get_override_percents(ScoreOverride.objects.filter(attempt__in=queryset))
    rescored_attempts = []
    for attempt in attempts:
        score = schemes[attempt.version_id].compute_score(attempt.choices, overrides[attempt.pk])
        if score != attempt.score:
            attempt.score = score
            rescored_attempts.append(attempt)
    return rescored_attempts


def _compute_score_with_overrides(attempt: Attempt) -> int:
    overrides = dict(attempt.overrides.values_list("question_id", "percent"))
    return attempt.version.scheme.compute_score(attempt.choices, overrides)


def _is_counted_in_activity(attempt: Attempt) -> bool:
    """Return False for an empty auto-submitted attempt, which must not replace an earlier one."""
    return any(attempt.choices) or not attempt.is_auto_submitted
