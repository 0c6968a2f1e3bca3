"""Deriving the time limit of a package that has none."""

import pytest

from judging.engine.calibration import Timing, derive_time_limit_ms
from problems.packages.parsed_package import TimeLimitCalibration
from problems.packages.plan import ReferenceSolution

ON_CPYTHON = Timing(ReferenceSolution("a.py", "pypy3"), "python3", "AC", 3000)
COMPILED = Timing(ReferenceSolution("a.cpp", "cpp"), "cpp", "AC", 900)


def build_slow_timing(time_ms, verdict="AC"):
    return Timing(ReferenceSolution("slow.cpp", "cpp", ("TLE",)), "cpp", verdict, time_ms)


@pytest.mark.parametrize(
    ("timings", "limit_ms"),
    [
        ([ON_CPYTHON], 15_000),
        ([ON_CPYTHON, build_slow_timing(6100)], 4000),
        ([ON_CPYTHON, build_slow_timing(5000)], 4000),
        ([ON_CPYTHON, build_slow_timing(3100)], 2000),
        ([ON_CPYTHON, build_slow_timing(0, "TLE")], 8000),
        ([ON_CPYTHON, build_slow_timing(20)], 15_000),
        ([ON_CPYTHON, build_slow_timing(6100, "RE")], 15_000),
        ([COMPILED, build_slow_timing(6100)], 5000),
        ([build_slow_timing(6100)], None),
    ],
)
def test_derive_time_limit_caps_only_times_measured_on_cpython(timings, limit_ms):
    assert derive_time_limit_ms(TimeLimitCalibration(5, 1000), timings) == limit_ms
