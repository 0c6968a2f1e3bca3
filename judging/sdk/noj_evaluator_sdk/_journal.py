"""Records the solution's behavior for the host. judging/evaluation/journal.py parses it.

Entries are unbuffered, so that they survive if the script is killed.
"""

from __future__ import annotations

import json
import os
from typing import Any

from noj_runtime import JOURNAL_FD

MAX_REQUEST_PREFIX_BYTES = 300  # enough to distinguish one test's arguments from another's
MAX_TOTAL_VALUE_BYTES = 16 * 1024 * 1024


class JournalWriter:
    def __init__(self) -> None:
        self._total_value_bytes = 0

    def record_event(self, name: str, **fields: Any) -> None:
        os.write(JOURNAL_FD, b"event %b\n" % json.dumps({"name": name, **fields}).encode())

    def record_call(self, request: bytes) -> None:
        os.write(JOURNAL_FD, b"call %b\n" % request[:MAX_REQUEST_PREFIX_BYTES].rstrip())

    def record_value(self, value: object, elapsed_s: float = 0) -> None:
        """Record a value from the solution, so that the host can detect it in script output."""
        text = b""
        if self._total_value_bytes <= MAX_TOTAL_VALUE_BYTES:
            text = repr(value).encode()
            self._total_value_bytes += len(text)
            if self._total_value_bytes > MAX_TOTAL_VALUE_BYTES:
                text = b""
                self.record_event("overflow")
        os.write(JOURNAL_FD, b"%d %b\n" % (elapsed_s * 1e6, text))


journal = JournalWriter()
