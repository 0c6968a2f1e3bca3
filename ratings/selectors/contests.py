"""The contests that are rated, and their final standings."""

import hashlib
from typing import NamedTuple

from django.db.models import Count, F, QuerySet, Sum, Value

from contests.models import Activity, Standing
from contests.scoring import ScoreTotals
from judging.models import Judgement
from judging.selectors.queue import list_unfinished_judgements
from ratings.elo_mmr import RATING_SYSTEM, ContestResults
from ratings.models import RatedContest


class RatingInputs(NamedTuple):
    activity_ids: list[int]  # oldest first
    fingerprint: str  # changes whenever any input of the ratings does


def is_rated(activity: Activity) -> bool:
    return RatedContest.objects.filter(activity=activity).exists()


def get_rating_inputs() -> RatingInputs:
    activity_ids = list(RatedContest.objects.released().values_list("pk", flat=True))
    aggregates = {}
    if activity_ids:
        queued_activity_ids = _get_activity_ids_in_queue()
        activity_ids = [pk for pk in activity_ids if pk not in queued_activity_ids]
        # A changed standing is replaced by a row with a higher primary key, so the count and sum
        # of the keys detect any change, and need only an index.
        standings = _get_official_standings().filter(activity__in=activity_ids)
        aggregates = standings.aggregate(Count("pk"), Sum("pk"))
    serialized_inputs = repr((RATING_SYSTEM, activity_ids, *aggregates.values()))
    return RatingInputs(activity_ids, hashlib.sha256(serialized_inputs.encode()).hexdigest())


def get_contest_results(activity_id: int) -> ContestResults:
    standings = _get_official_standings().filter(activity=activity_id)
    rows = standings.values_list("user_id", *ScoreTotals._fields)
    return {user_id: ScoreTotals(*totals).sort_key for user_id, *totals in rows}


def _get_official_standings() -> QuerySet[Standing]:
    # Without Value, Django writes a bare `NOT is_public`, for which SQLite uses no index.
    return Standing.objects.filter(
        is_public=Value(False), is_official=Value(True), has_scores=Value(True)
    )


def _get_activity_ids_in_queue() -> set[int]:
    """Return the activities with an unjudged official submission. Pending rejudges are ignored."""
    participation = "submission__activity_submissions__participation"
    judgements = Judgement.objects.filter(
        pk__in=list_unfinished_judgements().values("pk"),
        submission__judgement=F("pk"),
        **{f"{participation}__is_virtual": False, f"{participation}__is_withdrawn": False},
    )
    return set(judgements.values_list(f"{participation}__activity", flat=True))
