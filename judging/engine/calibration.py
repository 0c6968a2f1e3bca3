"""Derives a missing time limit from the running times of a package's reference solutions."""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from judging.engine.interpreters import PYPY
from judging.engine.invocation import BORDERLINE_TIME_FACTOR
from judging.engine.verdicts import Verdict
from judging.engine.verification import ProgramRef, ProgramRole
from problems.packages.parsed_package import TimeLimitCalibration
from problems.packages.plan import ReferenceSolution, TestPlan

CALIBRATION_LIMIT_MS = 12_000
TLE_MARGIN = 1.5  # the ICPC format's default for `time_limit_to_tle`


class Timing(NamedTuple):
    """One run of a solution, with CALIBRATION_LIMIT_MS as its time limit."""

    solution: ReferenceSolution
    language: str  # CPython, for a solution that PyPy did not run
    verdict: str
    time_ms: int


def list_calibration_programs(plan: TestPlan, languages: Collection[str]) -> list[ProgramRef]:
    """Return the reference solutions to time for calibration: the ones that expect AC.

    If one of them needs PyPy and `languages` lacks it, also return the solutions that expect TLE.
    """
    accepted = [solution for solution in plan.solutions if solution.expected == ("AC",)]
    lacks_pypy = PYPY not in languages and any(solution.language == PYPY for solution in accepted)
    return [
        ProgramRef(ProgramRole.SOLUTION, index)
        for index, solution in enumerate(plan.solutions)
        if solution in accepted or (lacks_pypy and solution.expected == ("TLE",))
    ]


def derive_time_limit_ms(
    calibration: TimeLimitCalibration, timings: Iterable[Timing]
) -> int | None:
    """Return None if `timings` has no accepted solution.

    CPython's times overstate PyPy's, so they cannot raise the limit so far that a solution which
    must get TLE passes.
    """
    usable = [timing for timing in timings if timing.verdict in (Verdict.AC, Verdict.TLE)]
    accepted = [timing for timing in usable if timing.solution.expected == ("AC",)]
    if not accepted:
        return None
    slowest_ms = max(timing.time_ms for timing in accepted)
    limit_ms = calibration.compute_time_limit_ms(slowest_ms)
    exact_times_ms = (
        timing.time_ms for timing in accepted if timing.language == timing.solution.language
    )
    min_limit_ms = calibration.compute_time_limit_ms(max(exact_times_ms, default=0))
    upper_bounds_ms = (
        _compute_upper_bound_ms(timing, slowest_ms, calibration.step_ms)
        for timing in usable
        if timing.solution.expected == ("TLE",)
    )
    return min([limit_ms, *(bound for bound in upper_bounds_ms if bound >= min_limit_ms)])


def _compute_upper_bound_ms(timing: Timing, slowest_accepted_ms: int, step_ms: int) -> int:
    """Return the highest limit at which `timing` gets TLE. Accepted runs may reduce the margin."""
    time_ms = CALIBRATION_LIMIT_MS if timing.verdict == Verdict.TLE else timing.time_ms
    bound_ms = int(time_ms / TLE_MARGIN // step_ms) * step_ms
    required_ms = math.ceil(slowest_accepted_ms * BORDERLINE_TIME_FACTOR / step_ms) * step_ms
    return (
        max(bound_ms, required_ms) if required_ms * BORDERLINE_TIME_FACTOR < time_ms else bound_ms
    )
