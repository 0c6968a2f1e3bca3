"""Renews the lease of a running judgement, and publishes its progress."""

import logging
import threading
import time
from functools import cached_property
from typing import Any, Self

from django.db import DatabaseError, InterfaceError, connection
from django.utils import timezone

from judging.engine.results import TaskResult
from judging.exceptions import JudgementLeaseLostError
from judging.extensions import get_submission_policy
from judging.models import Judgement
from judging.results import serialize_case_results
from judging.services.queue import LEASE_DURATION, renew_lease

logger = logging.getLogger(__name__)

PUBLISH_INTERVAL_S = 0.2
RENEW_INTERVAL_S = LEASE_DURATION.total_seconds() / 5


class Heartbeat:
    """Writes a running judgement's lease renewals and progress from a separate thread.

    A slow database and a slow test therefore do not block each other.
    """

    def __init__(self, judgement: Judgement) -> None:
        self._judgement = judgement
        self._progress: tuple[TaskResult, int] | None = None  # with its count of finished cases
        self._is_lease_lost = False
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._run_loop, name="heartbeat", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._stop_event.set()
        self._thread.join()

    @cached_property
    def is_result_hidden(self) -> bool:
        submission = self._judgement.submission
        if not submission.is_normal or self._judgement.is_rejudge:
            return False
        return get_submission_policy().get_result_visibility(submission).is_hidden_from_author

    def report_progress(self, result: TaskResult) -> None:
        """Queue the partial `result` for publishing. The first call records the compilation."""
        if self._is_lease_lost:
            raise JudgementLeaseLostError
        if self._progress is None:
            self._record_compilation()
        self._progress = result, len(result.cases)

    def _record_compilation(self) -> None:
        """Record the compilation before any test runs, so its timing cannot reveal the result."""
        try:
            if self.is_result_hidden:
                renew_lease(self._judgement, compiled_at=timezone.now())
        except (DatabaseError, InterfaceError) as error:
            logger.error("Cannot set compiled_at of judgement %s: %s", self._judgement.pk, error)
            connection.close()

    def _run_loop(self) -> None:
        published, renewed_at = None, time.monotonic()
        while not self._is_lease_lost and not self._stop_event.wait(PUBLISH_INTERVAL_S):
            progress = self._progress
            has_changed = progress is not published
            if not has_changed and time.monotonic() - renewed_at < RENEW_INTERVAL_S:
                continue
            try:
                fields = self._build_progress_fields(*progress) if progress and has_changed else {}
                self._is_lease_lost = not renew_lease(self._judgement, **fields)
                published, renewed_at = progress, time.monotonic()
            except (DatabaseError, InterfaceError) as error:
                logger.error(
                    "Cannot renew the lease of judgement %s: %s", self._judgement.pk, error
                )
                connection.close()
        connection.close()

    def _build_progress_fields(self, result: TaskResult, finished_count: int) -> dict[str, Any]:
        return {
            "state": Judgement.State.RUNNING,
            "version": self._judgement.version,
            "case_count": self._judgement.case_count,
            "case_rows": serialize_case_results(result.cases[:finished_count]),
        }
