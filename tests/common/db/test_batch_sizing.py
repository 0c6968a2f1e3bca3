import random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.db.batch_sizing import MAX_BATCH_SIZE, TARGET_BATCH_DURATION_S, BatchSizer

FIXED_COST_S, ITEM_COST_S = 0.025, 0.001


def compute_sizes(slowdown_factors):
    sizer, sizes = BatchSizer(), []
    for factor in slowdown_factors:
        sizes.append(sizer.size)
        sizer.record_duration(factor * (FIXED_COST_S + ITEM_COST_S * sizer.size))
    return sizes


@given(st.integers(1, MAX_BATCH_SIZE), st.floats(0, 100))
def test_record_duration_keeps_size_within_bounds(size, duration_s):
    sizer = BatchSizer(size)
    sizer.record_duration(duration_s)
    assert 1 <= sizer.size <= min(3 * size + 1, MAX_BATCH_SIZE)


def test_record_duration_shrinks_size_after_slow_batch():
    sizer = BatchSizer(100)
    sizer.record_duration(4 * TARGET_BATCH_DURATION_S)
    assert sizer.size == 25


@pytest.mark.parametrize("seed", range(3))
def test_size_does_not_collapse_when_machine_becomes_busy(seed):
    generator = random.Random(seed)
    sizes = compute_sizes([1] * 10 + [generator.lognormvariate(1.1, 0.5) for _ in range(1000)])
    assert mean(sizes) > 5


def test_size_returns_to_target_when_machine_becomes_idle():
    expected_size = (TARGET_BATCH_DURATION_S - FIXED_COST_S) / ITEM_COST_S
    assert compute_sizes([5] * 10 + [1] * 100)[-1] == pytest.approx(expected_size, abs=1)
