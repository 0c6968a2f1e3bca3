"""Computes Elo-MMR ratings from contest results. Django-free."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

import elo_mmr_py

# The fast variant, since every correction replays all contests.
RATING_SYSTEM: elo_mmr_py.RatingSystemName = "mmr-fast"
INITIAL_RATING, INITIAL_UNCERTAINTY = 1500, 350

ContestResults = Mapping[int, tuple[int, ...]]  # sort key by user ID; lower is better, equal ties


class RatingDelta(NamedTuple):
    user_id: int
    rank: int
    old_rating: int
    new_rating: int


class RatingSummary(NamedTuple):
    value: int = INITIAL_RATING
    peak: int = 0
    contest_count: int = 0


class RatingCalculator:
    """Call `rate_contest` for each contest, oldest first."""

    def __init__(self) -> None:
        self.summaries: dict[int, RatingSummary] = {}  # by user ID
        self._rater = elo_mmr_py.Rater(
            RATING_SYSTEM, mu_noob=INITIAL_RATING, sig_noob=INITIAL_UNCERTAINTY
        )

    def rate_contest(self, results: ContestResults) -> list[RatingDelta]:
        if len(set(results.values())) < 2:  # all participants tied
            return []
        standings = _build_standings(results)
        self._rater.add(elo_mmr_py.Contest(standings))
        players, deltas = self._rater.ratings, []
        for name, first_index, _last_index in standings:
            user_id, new_rating = int(name), round(players[name].mu)
            summary = self.summaries.get(user_id, RatingSummary())
            peak = max(summary.peak, new_rating) if summary.contest_count else new_rating
            self.summaries[user_id] = RatingSummary(new_rating, peak, summary.contest_count + 1)
            deltas.append(RatingDelta(user_id, first_index + 1, summary.value, new_rating))
        return deltas


def _build_standings(results: ContestResults) -> list[tuple[str, int, int]]:
    """Return each user ID, as text, with the first and last index of its group of ties."""
    standings: list[tuple[str, int, int]] = []
    ranked_user_ids = sorted(results, key=lambda user_id: (results[user_id], user_id))
    for _sort_key, group in groupby(ranked_user_ids, key=results.__getitem__):
        tied_user_ids, first_index = list(group), len(standings)
        last_index = first_index + len(tied_user_ids) - 1
        standings += [(str(user_id), first_index, last_index) for user_id in tied_user_ids]
    return standings
