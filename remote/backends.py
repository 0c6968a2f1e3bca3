"""Runs each remote judgement in its own thread, so a slow site blocks no slot and no other site."""

import threading
from collections import Counter
from collections.abc import Mapping
from functools import partial

from django.db import connection

from judging.models import Judgement
from judging.services.queue import release_judgement
from judging.worker.threads import run_and_log_errors
from problems.models import Problem
from remote.selectors import list_unpaused_sites
from remote.services.judging import claim_site_judgement, judge_remotely

MAX_THREADS_PER_SITE = 4


class RemoteDispatcher:
    """Implements `judging.extensions.RemoteJudgeBackend`."""

    def __init__(self) -> None:
        self._running: dict[threading.Thread, tuple[Judgement, int]] = {}  # with its site's id

    def get_language_versions(self, problem: Problem) -> Mapping[str, str]:
        return dict(problem.remote_problem.languages)

    def dispatch_judgements(self) -> None:
        thread_counts = Counter(site_id for _, site_id in list(self._running.values()))
        for site_id, failure_count in list_unpaused_sites().values_list("pk", "failure_count"):
            # One request is enough to find out whether a failing site has recovered.
            max_thread_count = 1 if failure_count else MAX_THREADS_PER_SITE
            for _ in range(max_thread_count - thread_counts[site_id]):
                if not (judgement := claim_site_judgement(site_id)):
                    break
                thread = threading.Thread(target=self._run_judgement, args=[judgement], daemon=True)
                self._running[thread] = judgement, site_id
                thread.start()

    def release_judgements(self) -> None:
        for judgement, _ in list(self._running.values()):
            release_judgement(judgement)

    def _run_judgement(self, judgement: Judgement) -> None:
        """Judge `judgement` in the current thread, then release the thread's resources.

        After an unexpected exception, the lease expires and the judgement is retried.
        """
        run_and_log_errors(partial(judge_remotely, judgement))
        del self._running[threading.current_thread()]
        connection.close()
