"""Claims a judgement, runs its backend and stores the result."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection
from django.db.models import Q

from judging.backends import package_cache
from judging.engine.task import JuryProgramError
from judging.engine.verdicts import Verdict
from judging.exceptions import JudgementLeaseLostError
from judging.extensions import get_judge_backend
from judging.models import Judgement
from judging.results import JudgementResult, build_internal_error_result
from judging.sandbox import Sandbox
from judging.selectors.queue import IS_REMOTE, build_language_filter
from judging.services.queue import (
    MAX_FAILED_ATTEMPTS,
    claim_next_judgement,
    fail_judgement,
    finish_judgement,
    release_judgement,
)
from judging.worker.health import StallDetector, get_health_error
from judging.worker.heartbeat import Heartbeat

logger = logging.getLogger(__name__)

MAX_RETRY_DELAY_S = 30
MAX_ATTEMPTS_AFTER_STALLS = 3
DATABASE_RETRY_TIMEOUT_S = 30
DATABASE_RETRY_INTERVAL_S = 0.5


class JudgementRunner:
    """All slots of a worker process share one instance.

    `get_storage_error` returns why the file storage is unreachable, or an empty string.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        languages: Collection[str],
        get_storage_error: Callable[[], str] = lambda: "",
    ) -> None:
        self.sandbox = sandbox
        self.languages = languages
        self.images = sandbox.list_images()
        self.health_error = ""
        self.stall_detector = StallDetector()
        self.stop_event = threading.Event()
        self._get_storage_error = get_storage_error
        self._stop_lock = threading.Lock()

    def run_pending_judgements(self) -> None:
        while judgement := self.claim_judgement():
            self.run_judgement(judgement)

    def claim_judgement(self, *filters: Q) -> Judgement | None:
        if self.stop_event.is_set() or self.health_error:
            return None
        return claim_next_judgement(
            *filters,
            ~IS_REMOTE,
            build_language_filter(self.languages),
            accepts=lambda requirements: requirements.are_met_by(self.languages, self.images),
        )

    def run_judgement(self, judgement: Judgement) -> None:
        judgement.version = judgement.submission.problem.version
        if judgement.failure_count >= MAX_FAILED_ATTEMPTS:
            fail_judgement(judgement, f"The worker crashed or failed {MAX_FAILED_ATTEMPTS} times.")
            return
        try:
            self._run_attempt(judgement)
        except JudgementLeaseLostError:
            logger.warning("This worker lost the lease of %s.", judgement.submission)
        except Exception as error:
            self._handle_exception(judgement, error)

    def check_health(self) -> str:
        """Update and return `health_error`. An unhealthy worker claims no judgements."""
        health_error = get_health_error(self.sandbox)
        if health_error != self.health_error and not self.stop_event.is_set():
            if health_error:
                logger.warning("The worker is unhealthy and stops claiming. %s", health_error)
            else:
                logger.warning("The worker is healthy again.")
        self.health_error = health_error
        return health_error

    def stop(self) -> None:
        """Close the sandbox, which returns the running judgements to the queue."""
        with self._stop_lock:  # no caller may return while another still removes instances
            self.stop_event.set()
            self.sandbox.close()

    def _run_attempt(self, judgement: Judgement) -> None:
        submission, started_at = judgement.submission, time.monotonic()
        logger.debug("Judging %s, attempt %d.", submission.uuid, judgement.attempt)
        result = self._call_backend(judgement)
        if (
            result.verdict != Verdict.AC
            and judgement.attempt < MAX_ATTEMPTS_AFTER_STALLS
            and self.stall_detector.has_stalled_since(started_at)
        ):
            logger.warning("The host stalled, so %s is judged again.", submission)
            release_judgement(judgement)
            return
        if not self._store_result(judgement, result):
            raise JudgementLeaseLostError
        logger.info(
            "%s (%s, %s, %s) is %s after %.2f s, at attempt %d.",
            *(submission, submission.uuid, submission.problem.display_id, submission.language),
            *(result.verdict, time.monotonic() - started_at, judgement.attempt),
        )

    def _call_backend(self, judgement: Judgement) -> JudgementResult:
        backend = get_judge_backend(judgement.submission)
        with package_cache.pin_entries(), Heartbeat(judgement) as heartbeat:
            try:
                return backend.judge(self.sandbox, judgement, heartbeat)
            except JuryProgramError as error:
                return build_internal_error_result(str(error))

    def _store_result(self, judgement: Judgement, result: JudgementResult) -> bool:
        """Retry for long enough to survive a restart of the database."""
        deadline = time.monotonic() + DATABASE_RETRY_TIMEOUT_S
        while True:
            try:
                return finish_judgement(judgement, result, version=judgement.version)
            except (OperationalError, InterfaceError):
                connection.close()
                if time.monotonic() > deadline or self.stop_event.wait(DATABASE_RETRY_INTERVAL_S):
                    raise

    def _handle_exception(self, judgement: Judgement, error: Exception) -> None:
        """Requeue `judgement`, or end it as IE after `MAX_FAILED_ATTEMPTS` failures.

        A shutdown or an outage of the host or the storage does not increment `failure_count`.
        """
        if self.stop_event.is_set() or self.check_health():
            release_judgement(judgement)
            return
        if storage_error := self._get_storage_error():
            logger.error("%s is postponed. %s", judgement.submission, storage_error)
        else:
            logger.error("Judging %s failed", judgement.submission, exc_info=error)
            judgement.failure_count += 1
        if judgement.failure_count >= MAX_FAILED_ATTEMPTS:
            fail_judgement(judgement, f"{type(error).__name__}: {error}")
        else:
            delay_s = min(2 ** (judgement.attempt - 1), MAX_RETRY_DELAY_S)
            release_judgement(judgement, delay=timedelta(seconds=delay_s))
