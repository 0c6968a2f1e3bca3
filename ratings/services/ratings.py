"""Recomputes ratings from the first contest, so that the order of corrections cannot matter.

The computation holds no lock. Only the rows that differ are written, in short transactions.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from common.db.batching import run_in_batches
from common.db.leases import Lease, LeaseLostError, LeaseManager
from common.db.sync import Row, sync_rows
from ratings.elo_mmr import RatingCalculator, RatingDelta, RatingSummary
from ratings.models import Rating, RatingChange, RatingUpdateState
from ratings.selectors.contests import RatingInputs, get_contest_results, get_rating_inputs

LEASES = LeaseManager(RatingUpdateState, expiry_field="leased_until", duration=timedelta(minutes=2))
CHANGE_FIELDS = (*RatingDelta._fields, "activity_id")
RATING_FIELDS = ("user_id", *RatingSummary._fields)


def recompute_ratings_if_stale() -> None:
    inputs = get_rating_inputs()
    if not _needs_recompute(inputs):
        return
    with transaction.atomic():
        if not _needs_recompute(inputs):
            return
        lease = _acquire_lease()
    with suppress(LeaseLostError):
        _replay_contests(inputs, lease)


def recompute_ratings() -> None:
    """Recompute unconditionally. Raise LeaseLostError if another process takes over."""
    _replay_contests(get_rating_inputs(), _acquire_lease())


def _needs_recompute(inputs: RatingInputs) -> bool:
    up_to_date = RatingUpdateState.objects.filter(fingerprint=inputs.fingerprint)
    return not (up_to_date | LEASES.filter_active()).exists()


@transaction.atomic
def _acquire_lease() -> Lease:
    """Take the lease even from a process that still holds it."""
    state = RatingUpdateState.objects.first() or RatingUpdateState.objects.create()
    lease = LEASES.acquire(state.pk, state.attempt, force=True, fingerprint="")
    assert lease is not None  # `state.attempt` cannot change under the write lock
    return lease


def _renew_lease(lease: Lease) -> None:
    if not lease.renew():
        raise LeaseLostError


def _replay_contests(inputs: RatingInputs, lease: Lease) -> None:
    fingerprint = ""
    try:
        changes = RatingChange.objects.all()
        stored_activity_ids = set(changes.values_list("activity", flat=True).distinct())
        for activity_id in stored_activity_ids.difference(inputs.activity_ids):
            _sync_user_rows(lease, changes.filter(activity=activity_id), CHANGE_FIELDS, [])
        calculator = RatingCalculator()
        for activity_id in inputs.activity_ids:
            _renew_lease(lease)
            deltas = calculator.rate_contest(get_contest_results(activity_id))
            change_rows = [(*delta, activity_id) for delta in deltas]
            _sync_user_rows(lease, changes.filter(activity=activity_id), CHANGE_FIELDS, change_rows)
        rating_rows = [(user_id, *summary) for user_id, summary in calculator.summaries.items()]
        _sync_user_rows(lease, Rating.objects.all(), RATING_FIELDS, rating_rows)
        fingerprint = inputs.fingerprint
    finally:
        lease.end(fingerprint=fingerprint)


def _sync_user_rows(
    lease: Lease, queryset: QuerySet[Any], field_names: Sequence[str], expected_rows: Sequence[Row]
) -> None:
    """Apply `sync_rows` in batches of users. The first of `field_names` must be "user_id"."""
    row_by_user_id = {row[0]: row for row in expected_rows}
    differing_rows = set(queryset.values_list(*field_names)) ^ set(expected_rows)

    def sync_batch(user_ids: list[int]) -> None:
        _renew_lease(lease)
        rows = {row_by_user_id[user_id] for user_id in user_ids if user_id in row_by_user_id}
        sync_rows(queryset.filter(user__in=user_ids), field_names, rows)

    run_in_batches(sorted({row[0] for row in differing_rows}), sync_batch)
