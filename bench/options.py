"""Command-line options that are passed to each suite."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bench.report import print_progress


class Sandbox(StrEnum):
    DOCKER = "docker"
    BUBBLEWRAP = "bubblewrap"


@dataclass(frozen=True)
class Options:
    rounds: int | None
    sandboxes: Sequence[Sandbox]
    only: Sequence[str]
    scale: float

    def select[Row](self, rows: Mapping[str, Row]) -> dict[str, Row]:
        """Return the `rows` that `--only` matches: none, if it names another suite's workload."""
        selected = {
            name: row
            for name, row in rows.items()
            if not self.only or any(part in name for part in self.only)
        }
        if not selected:
            print_progress(f"--only matches none of: {', '.join(rows)}.")
        return selected
