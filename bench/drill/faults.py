"""Each fault breaks one component while submissions arrive, and then restores it."""

import os
import signal
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from bench.drill.cluster import Cluster
from bench.drill.load import READ_INPUT_CODE, Solution, SubmissionLoad
from bench.drill.nodes import WorkerNode, wait_until
from bench.sandbox_processes import list_sandbox_pids, list_supervisor_pids

POISON_SOLUTION = Solution("IE", 0, READ_INPUT_CODE + "import time; time.sleep(0.9); print(a + b)")
FREEZE_DURATION_S = 3  # longer than a test's wall-time limit


@dataclass(frozen=True)
class FaultContext:
    cluster: Cluster
    load: SubmissionLoad
    problem: str
    target_index: int  # selects the worker to fail
    outage_s: float

    def wait_for_busy_worker(self) -> WorkerNode:
        """Return the target worker when it claims a submission, or after 3 s."""
        worker = self.cluster.workers[self.target_index % 2]
        claim_count, deadline = worker.log.read_text().count(", attempt"), time.monotonic() + 3
        while (
            worker.log.read_text().count(", attempt") == claim_count and time.monotonic() < deadline
        ):
            time.sleep(0.005)
        return worker


def kill_worker(context: FaultContext) -> None:
    context.wait_for_busy_worker().crash_and_restart()


def freeze_worker(context: FaultContext) -> None:
    _freeze_processes([context.wait_for_busy_worker().pid], context.cluster.lease_s + 3)


def freeze_machine(context: FaultContext) -> None:
    """Freeze briefly, so that the worker keeps its lease but its program exceeds the wall time."""
    sandbox_pids, worker = (
        list_sandbox_pids(context.cluster.directory),
        context.wait_for_busy_worker(),
    )
    time.sleep(0.03)
    other_pids = [other.pid for other in context.cluster.workers if other is not worker]
    _freeze_processes([worker.pid, *other_pids, *sandbox_pids], FREEZE_DURATION_S)


def kill_sandboxes(context: FaultContext) -> None:
    for _ in range(3):
        supervisor_pids = list_supervisor_pids(context.cluster.directory)
        context.wait_for_busy_worker()
        _send_signal(supervisor_pids, signal.SIGKILL)
        time.sleep(1)


def kill_web(context: FaultContext) -> None:
    time.sleep(0.5)
    context.cluster.web_nodes[1].crash_and_restart()


def restart_broker(context: FaultContext) -> None:
    context.cluster.services.broker.stop()
    time.sleep(context.outage_s)
    context.cluster.services.broker.start()


def crash_database(context: FaultContext) -> None:
    context.wait_for_busy_worker()
    context.cluster.services.database.stop(signal.SIGQUIT)  # no checkpoint: it must recover
    time.sleep(context.outage_s)
    context.cluster.services.database.start()


def fail_storage(context: FaultContext) -> None:
    with context.cluster.services.simulate_storage_outage():
        time.sleep(context.outage_s)


def fill_disk(context: FaultContext) -> None:
    with context.cluster.workers[0].simulate_full_disk():
        time.sleep(context.outage_s)


def submit_poison_message(context: FaultContext) -> None:
    """Kill every worker that claims this submission, until the judgement fails."""
    name = context.load.plan_submission(context.problem, "The poison submission", POISON_SOLUTION)
    context.load.submit(name)
    uuid = context.load.submissions[name].uuid
    kill_counts = dict.fromkeys(context.cluster.workers, 0)

    def is_finished() -> bool:
        for worker in kill_counts:
            if (claim_count := worker.log.read_text().count(f"Judging {uuid}")) > kill_counts[
                worker
            ]:
                kill_counts[worker] = claim_count
                worker.crash_and_restart()
        return bool(context.load.get_result(context.load.submissions[name]))

    wait_until(is_finished, "the poison submission's result")


def inject_concurrent_faults(context: FaultContext) -> None:
    faults = (restart_broker, crash_database, fail_storage, kill_sandboxes, kill_web, kill_worker)
    with ThreadPoolExecutor(len(faults)) as pool:
        list(pool.map(lambda fault: fault(context), faults))


FAULTS: dict[str, Callable[[FaultContext], None]] = {
    "A worker is killed": kill_worker,
    "A worker freezes past its lease": freeze_worker,
    "Workers and their sandboxes freeze": freeze_machine,
    "Warm sandboxes are killed": kill_sandboxes,
    "A web process is killed": kill_web,
    "The broker restarts empty": restart_broker,
    "The database crashes": crash_database,
    "The storage fails": fail_storage,
    "A worker's disk fills": fill_disk,
    "A submission kills each worker": submit_poison_message,
    "Six of these at once": inject_concurrent_faults,
}


def _freeze_processes(pids: list[int], seconds: float) -> None:
    try:
        _send_signal(pids, signal.SIGSTOP)
        time.sleep(seconds)
    finally:
        _send_signal(pids, signal.SIGCONT)


def _send_signal(pids: Iterable[int], signal_number: signal.Signals) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal_number)
