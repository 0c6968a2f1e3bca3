"""Distinguishes a failure of the host from a failure of a submission."""

import shutil
import tempfile
import threading
import time

from django.conf import settings

from judging.sandbox import MB, Job, Sandbox, SandboxError
from judging.sandbox.pool import PROBE_LIMITS

MIN_FREE_BYTES = 32 * MB
STALL_CHECK_INTERVAL_S = 0.1
STALL_THRESHOLD_S = 1.0


def get_health_error(sandbox: Sandbox) -> str:
    """Return why this host cannot judge, or an empty string."""
    directories = (settings.CACHE_DIR, settings.FILE_UPLOAD_TEMP_DIR, tempfile.gettempdir())
    try:
        for directory in directories:
            if shutil.disk_usage(directory).free < MIN_FREE_BYTES:
                return f"The disk of {directory} is full."
            tempfile.TemporaryFile(dir=directory).close()
        if not sandbox.run(Job(("true",), PROBE_LIMITS)).succeeded:
            return "The command `true` fails in the sandbox."
    except (OSError, SandboxError) as error:
        return str(error)
    return ""


class StallDetector:
    """Detects pauses of the whole host, which inflate the measured time of a program."""

    def __init__(self) -> None:
        self._checked_at: float | None = None
        self._stalled_at = 0.0

    def run_until(self, stop_event: threading.Event) -> None:
        self._checked_at = time.monotonic()
        while not stop_event.wait(STALL_CHECK_INTERVAL_S):
            now = time.monotonic()
            if now - self._checked_at > STALL_THRESHOLD_S:
                self._stalled_at = now
            self._checked_at = now

    def has_stalled_since(self, started_at: float) -> bool:
        """`started_at` is a value of `time.monotonic`."""
        if self._checked_at is None:
            return False
        is_stalled = time.monotonic() - self._checked_at > STALL_THRESHOLD_S
        return is_stalled or self._stalled_at > started_at
