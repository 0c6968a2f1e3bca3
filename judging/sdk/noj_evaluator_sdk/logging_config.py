"""Logging for evaluator scripts."""

from __future__ import annotations

import importlib
import sys

INFO = 20


def configure_logging(level: int | str = INFO) -> None:
    """Send the root logger's records to standard error, replacing its other handlers."""
    logging = importlib.import_module("logging")  # slow to import, and rarely needed
    logging.basicConfig(
        level=level, stream=sys.stderr, format="%(levelname)s %(name)s: %(message)s", force=True
    )
