"""A problem's limits and output comparison. It imports no Django, so the engine can use it."""

from dataclasses import dataclass
from enum import StrEnum

TIME_LIMIT_RANGE_MS = (100, 60_000)
MEMORY_LIMIT_RANGE_MB = (16, 2048)


class Comparison(StrEnum):
    TOKENS = "tokens"
    LINES = "lines"
    STRICT = "strict"


@dataclass(frozen=True)
class JudgingOptions:
    time_limit_ms: int = 1000
    memory_limit_mb: int = 256
    comparison: Comparison = Comparison.TOKENS
