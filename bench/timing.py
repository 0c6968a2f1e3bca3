"""Interleave measurements, so that machine load affects all of them equally."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import median

# Takes the round number, runs the operation once and returns the measured seconds.
Measurement = Callable[[int], float]


@dataclass(frozen=True)
class Timing:
    seconds: list[float]

    @property
    def median(self) -> float:
        return median(self.seconds)

    def format_ms(self, decimals: int = 0) -> str:
        median_ms, min_ms, max_ms = (
            f"{1000 * value:.{decimals}f}"
            for value in (self.median, min(self.seconds), max(self.seconds))
        )
        return f"{median_ms} ({min_ms}-{max_ms})"


def measure_interleaved(measurements: Mapping[str, Measurement], rounds: int) -> dict[str, Timing]:
    """Round 0 is a warm-up and is discarded. The order rotates with each round."""
    seconds: dict[str, list[float]] = {name: [] for name in measurements}
    order = deque(measurements)
    for round_number in range(rounds + 1):
        for name in order:
            seconds[name].append(measurements[name](round_number))
        order.rotate()
    return {name: Timing(samples[1:]) for name, samples in seconds.items()}


def create_measurement(action: Callable[[], object]) -> Measurement:
    def measure_round(round_number: int) -> float:
        started_at = time.perf_counter()
        action()
        return time.perf_counter() - started_at

    return measure_round
