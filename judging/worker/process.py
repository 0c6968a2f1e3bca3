"""A worker process: judging slots, periodic jobs, and a Celery consumer that wakes the slots."""

import gc
import logging
from collections.abc import Callable
from typing import Any

from celery.signals import worker_shutting_down
from django.conf import settings
from django.db import connection
from django.db.backends.signals import connection_created
from django.utils.module_loading import import_string

from common.celery import app
from judging.engine.languages import LANGUAGES
from judging.engine.toolchains import LanguageUnavailableError, prepare_language, run_self_test
from judging.extensions import get_remote_backend
from judging.sandbox import Sandbox, SandboxError
from judging.services.hosts import delete_stale_workers, register_worker
from judging.signals import work_enqueued
from judging.worker.runner import JudgementRunner
from judging.worker.slots import SlotPool
from judging.worker.threads import run_and_log_errors, start_daemon_thread

logger = logging.getLogger(__name__)

PeriodicJob = Callable[[], object]

# A job with a longer interval closes its connection after each run: PostgreSQL allows few.
MAX_KEEP_CONNECTION_INTERVAL_S = 5


class Worker:
    def __init__(self, sandbox: Sandbox, get_storage_error: Callable[[], str]) -> None:
        connection_created.connect(_configure_connection)
        self.language_versions = _prepare_languages(sandbox)
        self._runner = JudgementRunner(sandbox, self.language_versions, get_storage_error)
        self._slots = SlotPool(self._runner, settings.JUDGE_SLOTS)

    def run(self, *, on_ready: Callable[[], object]) -> None:
        """Judge and run the periodic jobs until the process is told to stop."""
        intervals_by_job = self._load_periodic_jobs()
        work_enqueued.connect(self._handle_new_work)
        worker_shutting_down.connect(self._handle_shutdown)
        try:
            run_and_log_errors(self._publish_status)
            run_and_log_errors(self._delete_stale_workers)
            self._slots.start()
            self._slots.wake_slot()
            start_daemon_thread(self._runner.stall_detector.run_until, self._runner.stop_event)
            # Each job has its own thread, so a slow one delays no other.
            for job, interval_s in intervals_by_job.items():
                start_daemon_thread(self._run_periodically, job, interval_s)
            gc.freeze()  # a full collection could pause a thread that holds the write lock
            on_ready()
            app.Worker(
                pool="solo",
                include=["judging.tasks"],
                quiet=True,
                redirect_stdouts=False,
                without_gossip=True,
                without_heartbeat=True,
                without_mingle=True,
            ).start()
        finally:
            self._slots.stop()
            run_and_log_errors(get_remote_backend().release_judgements)

    def _load_periodic_jobs(self) -> dict[PeriodicJob, int]:
        """Return the intervals of the worker's built-in jobs and the jobs in PERIODIC_JOBS."""
        return {
            self._slots.wake_slot: 1,  # covers lost messages, expired leases and broker outages
            get_remote_backend().dispatch_judgements: 1,
            self._publish_status: 3,
            self._delete_stale_workers: 15,
            **{import_string(path): interval for path, interval in settings.PERIODIC_JOBS.items()},
        }

    def _run_periodically(self, job: PeriodicJob, interval_s: int) -> None:
        while not self._runner.stop_event.wait(interval_s):
            run_and_log_errors(job)
            if interval_s > MAX_KEEP_CONNECTION_INTERVAL_S:
                connection.close()

    def _handle_new_work(self, **kwargs: Any) -> None:
        self._slots.wake_slot()

    def _handle_shutdown(self, **kwargs: Any) -> None:
        start_daemon_thread(self._runner.stop)  # it takes locks, which a signal handler must not

    def _delete_stale_workers(self) -> None:
        delete_stale_workers(self.language_versions)

    def _publish_status(self) -> None:
        runner = self._runner
        if runner.health_error:
            runner.check_health()
        try:
            runner.images = runner.sandbox.list_images()
        except SandboxError:
            runner.check_health()
        register_worker(
            runner.sandbox.name,
            self.language_versions,
            runner.images,
            health_error=runner.health_error,
            slot_count=self._slots.slot_count,
            busy_slot_count=self._slots.busy_slot_count,
        )


def _configure_connection(connection: Any, **kwargs: Any) -> None:
    if connection.vendor == "sqlite":
        # A result that a power failure loses is judged again, so a worker need not wait for fsync.
        connection.cursor().execute("PRAGMA synchronous=NORMAL")
    else:
        # Limits how long a worker that freezes in a transaction can block the whole site.
        connection.cursor().execute("SET idle_in_transaction_session_timeout = '5s'")


def _prepare_languages(sandbox: Sandbox) -> dict[str, str]:
    """Return the version of each configured language whose self-test passes."""
    if unknown_keys := set(settings.JUDGE_LANGUAGES) - LANGUAGES.keys():
        raise SandboxError(
            f"NOJ_LANGUAGES must be some of {', '.join(LANGUAGES)}, not {', '.join(unknown_keys)}."
        )
    versions = {}
    for key in settings.JUDGE_LANGUAGES or LANGUAGES:
        language = LANGUAGES[key]
        try:
            version = prepare_language(sandbox, language, settings.CACHE_DIR)
            run_self_test(sandbox, language)
        except LanguageUnavailableError as error:
            level = logging.WARNING if settings.JUDGE_LANGUAGES else logging.DEBUG
            logger.log(level, "%s is not available. %s", language.label, error)
        else:
            versions[key] = version
    if not versions:
        raise SandboxError("No language passed its self-test.")
    return versions
