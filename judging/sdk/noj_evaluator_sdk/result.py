"""Prints the result that judging/evaluation/payload.py parses."""

from __future__ import annotations

import json
import math
import os
import sys
from typing import Any

MARKER = "---RESULT---"


class Result:
    """Prints the evaluation's result, once. Scores are out of 100."""

    def __init__(self) -> None:
        self._is_written = False

    def accept(self, score: float = 100.0, **options: Any) -> None:
        self._print_payload(score, **options)

    def wrong_answer(self, score: float = 0.0, message: str | None = None, **options: Any) -> None:
        self._print_payload(score, message=message, **options)

    def runtime_error(self, message: str, **options: Any) -> None:
        self._print_payload(0, "RuntimeError", message=message, **options)

    def system_error(self, message: str, **options: Any) -> None:
        self._print_payload(0, "SystemError", message=message, **options)

    def _print_payload(self, score: float, status: str = "", /, **options: Any) -> None:
        if self._is_written:
            raise RuntimeError("the result has already been written")
        details = dict(options.get("details") or {})
        if options.get("message") is not None:
            details["message"] = options["message"]
        # Round half up. The inner round() corrects values such as 1.005, which binary stores lower.
        hundredths = math.floor(round(float(score) * 100, 6) + 0.5)
        payload = {
            "score": hundredths,
            "details": details,
            **({"status": status} if status else {}),
        }
        text = (
            f"\n{os.environ.get('NOJ_RESULT_MARKER', MARKER)}\n{json.dumps(payload, default=str)}\n"
        )
        self._is_written = True
        sys.stdout.flush()
        # Not through sys.stdout, which the script may have redirected.
        with open(1, "w", closefd=False) as stdout:
            stdout.write(text)
