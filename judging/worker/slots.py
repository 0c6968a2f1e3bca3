"""The judging threads of a worker.

A running judgement is never preempted, and background work (verifications, hacks and rejudges)
can hold a slot for minutes. So each worker has one reserve slot, which takes only live
submissions, and only while background work occupies a regular slot. Bundles are timed by the wall
clock, so the reserve slot neither takes one nor runs beside one, unless it has its own core.
"""

import os
import threading
from contextlib import ExitStack

from django.db import connection
from django.db.models import Q

from judging.models import Judgement
from judging.selectors.queue import IS_BUNDLE
from judging.worker.heartbeat import Heartbeat
from judging.worker.runner import JudgementRunner
from judging.worker.threads import run_and_log_errors

# A judgement with this `failure_count` runs alone, so that if it crashes the worker, no other
# judgement's `failure_count` increases.
ISOLATE_AFTER_FAILURE_COUNT = 2
STOP_TIMEOUT_S = 5
RESERVE_SLOT_COUNT = 1


def count_usable_cores() -> int:
    return len(os.sched_getaffinity(0))


class SlotPool:
    def __init__(self, runner: JudgementRunner, slot_count: int) -> None:
        self.slot_count = slot_count
        self._runner = runner
        self._wakeup_condition = threading.Condition()
        self._is_wakeup_pending = False
        self._claim_lock = threading.Lock()
        self._slot_semaphore = threading.Semaphore(slot_count + RESERVE_SLOT_COUNT)
        self._judgement_by_thread: dict[int, Judgement] = {}
        self._threads = [
            threading.Thread(target=self._run_slot, name=f"slot-{number}", daemon=True)
            for number in range(1, slot_count + RESERVE_SLOT_COUNT + 1)
        ]

    @property
    def busy_slot_count(self) -> int:
        return min(len(self._judgement_by_thread), self.slot_count)

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._runner.stop()
        with self._wakeup_condition:
            self._wakeup_condition.notify_all()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(STOP_TIMEOUT_S)

    def wake_slot(self) -> None:
        """Make one idle slot check the queue. If it finds work, it wakes the next slot."""
        with self._wakeup_condition:
            self._is_wakeup_pending = True
            self._wakeup_condition.notify()

    def _run_slot(self) -> None:
        while self._wait_for_wakeup():
            run_and_log_errors(self._drain_queue)
        connection.close()

    def _wait_for_wakeup(self) -> bool:
        """Return False if the worker is stopping."""
        stop_event = self._runner.stop_event
        with self._wakeup_condition:
            self._wakeup_condition.wait_for(lambda: self._is_wakeup_pending or stop_event.is_set())
            self._is_wakeup_pending = False
        return not stop_event.is_set()

    def _drain_queue(self) -> None:
        while self._run_next_judgement():
            pass

    def _run_next_judgement(self) -> bool:
        with ExitStack() as stack:
            with self._claim_lock:
                stack.enter_context(self._slot_semaphore)
                if not (judgement := self._claim_judgement()):
                    return False
                if judgement.failure_count >= ISOLATE_AFTER_FAILURE_COUNT:
                    with Heartbeat(judgement):  # keeps the lease until all other slots are idle
                        for _ in range(len(self._threads) - 1):
                            stack.enter_context(self._slot_semaphore)
                self._judgement_by_thread[threading.get_ident()] = judgement
            stack.callback(self._judgement_by_thread.pop, threading.get_ident())
            self.wake_slot()
            self._runner.run_judgement(judgement)
        return True

    def _claim_judgement(self) -> Judgement | None:
        running = list(self._judgement_by_thread.values())
        if len(running) < self.slot_count:
            return self._runner.claim_judgement()
        live_count = sum(judgement.priority == Judgement.Priority.LIVE for judgement in running)
        if live_count >= self.slot_count:
            return None
        is_live = Q(priority=Judgement.Priority.LIVE)
        if count_usable_cores() > self.slot_count:
            return self._runner.claim_judgement(is_live)
        if any(judgement.submission.problem.is_bundle for judgement in running):
            return None
        return self._runner.claim_judgement(is_live, ~IS_BUNDLE)
