"""Chooses each batch's size from the durations of the earlier ones."""

import math
from dataclasses import dataclass

TARGET_BATCH_DURATION_S = 0.04
MAX_BATCH_SIZE = 1000
MAX_GROWTH_FACTOR = 3  # later items may cost more than earlier ones
# Where even one item takes about the target, as on a busy machine, smaller batches would only make
# the job slower. The target is then this multiple of the duration of one item.
MIN_TARGET_RATIO = 1.5
BASELINE_DECAY = 0.97  # per batch, so that the target recovers once the machine is idle


@dataclass
class BatchSizer:
    size: int = 1
    baseline_s: float = 0.0  # the duration of the latest batch of one item, decayed

    def record_duration(self, duration_s: float) -> None:
        self.baseline_s = duration_s if self.size == 1 else self.baseline_s * BASELINE_DECAY
        target_s = max(TARGET_BATCH_DURATION_S, MIN_TARGET_RATIO * self.baseline_s)
        factor = target_s / max(duration_s, target_s / MAX_GROWTH_FACTOR)
        size = math.ceil(self.size * factor) if factor > 1 else math.floor(self.size * factor)
        self.size = max(1, min(MAX_BATCH_SIZE, size))
