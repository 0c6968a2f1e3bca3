"""The format-independent output of every reader of classic packages."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from problems.judging_options import TIME_LIMIT_RANGE_MS, Comparison
from problems.packages.files import PackageFile, PackageFiles
from problems.packages.plan import TestPlan


@dataclass(frozen=True)
class TimeLimitCalibration:
    """Derives the time limit from the accepted solutions. The field names are stored JSON keys."""

    factor: float  # multiplies the time of the slowest accepted solution
    step_ms: int  # the product is rounded up to a multiple of this

    def compute_time_limit_ms(self, slowest_ms: int) -> int:
        step_count = max(1, math.ceil(slowest_ms * self.factor / self.step_ms))
        min_ms, max_ms = TIME_LIMIT_RANGE_MS
        return min(max(step_count * self.step_ms, min_ms), max_ms)


@dataclass(frozen=True)
class ProblemMetadata:
    """Everything that a package specifies besides its test plan. Empty means unspecified."""

    title: str = ""
    statement: str = ""  # Markdown
    images: Mapping[str, PackageFile] = field(default_factory=dict)  # by their URL in `statement`
    tags: tuple[str, ...] = ()
    time_limit_ms: int | None = None
    calibration: TimeLimitCalibration | None = None
    memory_limit_mb: int | None = None
    comparison: Comparison | None = None
    sample_numbers: tuple[int, ...] = ()  # 1-based indexes of tests


@dataclass(frozen=True)
class ParsedPackage:
    """One problem of an upload, before its files are unpacked."""

    plan: TestPlan
    files: PackageFiles  # by the names that `plan` uses
    metadata: ProblemMetadata = field(default_factory=ProblemMetadata)
