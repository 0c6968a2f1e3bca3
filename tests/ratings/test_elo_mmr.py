import random

import pytest

from ratings.elo_mmr import INITIAL_RATING, RatingCalculator


def test_rate_contest_gives_tied_users_same_rank_and_rating():
    deltas = RatingCalculator().rate_contest({4: (9,), 3: (5,), 2: (5,), 1: (0,)})
    assert [(delta.user_id, delta.rank) for delta in deltas] == [(1, 1), (2, 2), (3, 2), (4, 4)]
    first, second, third, last = (delta.new_rating for delta in deltas)
    assert first > second == third == INITIAL_RATING > last


@pytest.mark.parametrize("results", [{}, {1: (0,)}, {1: (0,), 2: (0,)}])
def test_rate_contest_changes_nothing_when_all_tie(results):
    calculator = RatingCalculator()
    assert calculator.rate_contest(results) == []
    assert calculator.summaries == {}


def test_rating_is_monotonic_in_result():
    for seed in range(20):
        rng = random.Random(seed)
        contests = [
            {user_id: (rng.randrange(6),) for user_id in rng.sample(range(12), 8)} for _ in range(4)
        ]
        user_id, ratings = next(iter(contests[-1])), []
        for sort_key in range(-1, 7):
            calculator, contests[-1][user_id] = RatingCalculator(), (sort_key,)
            for results in contests:
                calculator.rate_contest(results)
            ratings.append(calculator.summaries[user_id].value)
        assert ratings == sorted(ratings, reverse=True)
        assert ratings[0] > ratings[-1]
