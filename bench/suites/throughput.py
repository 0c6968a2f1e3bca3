"""Time a burst of submissions on all cores, and the overhead around the engine."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice
from subprocess import run as run_command

from bench.errors import BenchError
from bench.options import Options
from bench.peer.process import Peer, start_peer
from bench.report import format_target_result, print_progress, print_table
from bench.server import Server
from bench.timing import create_measurement, measure_interleaved
from bench.workloads import MEMORY_LIMIT_MB, TIME_LIMIT_MS, WORKLOADS, Workload
from judging.engine.judge import judge_task
from judging.engine.languages import LANGUAGES
from judging.engine.task import JudgeTask, TestCaseData
from judging.sandbox import open_sandbox
from judging.sandbox.docker import JUDGE_IMAGE
from problems.judging_options import JudgingOptions

BURST_SIZE = 300
WORKLOAD_MIX = (
    "cpp-small",
    "python-small",
    "cpp-small",
    "python-small",
    "many-tests",
    "interactive",
)
TARGET_RATIO = 5
OVERHEAD_ROUNDS = 30
Submissions = Sequence[tuple[Workload, str]]


def run(options: Options) -> None:
    for measure in options.select(
        {"burst": _measure_burst, "overhead": _measure_overhead}
    ).values():
        measure(options)


def _measure_burst(options: Options) -> None:
    cores, mix = os.cpu_count() or 1, [WORKLOADS[name] for name in WORKLOAD_MIX]
    selected = islice(cycle(mix), round(BURST_SIZE * options.scale))
    submissions = [
        (workload, workload.build_source(number)) for number, workload in enumerate(selected)
    ]
    with ExitStack() as stack:
        peers = [stack.enter_context(start_peer(set(mix))) for _ in range(cores)]
        _judge_on_peers(
            peers,
            [(workload, workload.build_source(BURST_SIZE)) for workload in set(mix) for _ in peers],
        )
        print_progress(f"Timing the burst on {cores} DMOJ judges.")
        peer_s = _judge_on_peers(peers, submissions)
    row = [f"{len(submissions)} on {cores} cores", f"{peer_s:.1f}"]
    for sandbox in options.sandboxes:
        print_progress(f"Timing the burst on {sandbox}.")
        with Server({"NOJ_SANDBOX": sandbox, "NOJ_JUDGE_SLOTS": str(cores)}) as server:
            server_s = _judge_on_server(server, submissions)
        row += [
            f"{server_s:.1f}",
            f"{peer_s / server_s:.2f}x {format_target_result(peer_s / server_s >= TARGET_RATIO)}",
        ]
    print_table(
        f"A mixed burst, in seconds to the last verdict. The target is {TARGET_RATIO}x.",
        ["Submissions", "DMOJ", *(text for name in options.sandboxes for text in (name, "Ratio"))],
        [row],
    )


def _judge_on_peers(peers: Sequence[Peer], submissions: Submissions) -> float:
    queue = iter(submissions)

    def drain_queue(peer: Peer) -> None:
        for workload, source in queue:
            if set(peer.judge(workload, source)[1]) != {"AC"}:
                raise BenchError(f"DMOJ did not accept {workload.name}.")

    started_at = time.perf_counter()
    with ThreadPoolExecutor(len(peers)) as pool:
        list(pool.map(drain_queue, peers))
    return time.perf_counter() - started_at


def _judge_on_server(server: Server, submissions: Submissions) -> float:
    limits = {"time_limit_ms": TIME_LIMIT_MS, "memory_limit_mb": MEMORY_LIMIT_MB}
    problems = {
        workload: server.api.import_problem(workload.package, **limits)
        for workload in dict(submissions)
    }
    for workload, problem in problems.items():  # as the peers are warmed
        server.api.judge(problem, workload.language, workload.build_source(BURST_SIZE))
    started_at = time.perf_counter()
    responses = [
        server.api.call(
            "POST",
            "submissions",
            json={"problem_id": problems[workload], "language": workload.language, "code": source},
        )
        for workload, source in submissions
    ]
    for submission in reversed(responses):
        while submission["result"] is None:
            submission = server.api.call("GET", f"submissions/{submission['id']}?wait=done")
        if submission["result"]["verdict"] != "AC":
            raise BenchError(f"A submission got {submission['result']}.")
    return time.perf_counter() - started_at


def _measure_overhead(options: Options) -> None:
    """Measure a one-test submission's time minus the engine's time for it."""
    source, rows = "print(3)", []
    workload = Workload("one-test", "python3", source, lambda rng: ("1 2\n", "3\n"), 1, 0)
    task = JudgeTask(
        LANGUAGES["python3"], source, [TestCaseData(b"1 2\n", b"3\n")], JudgingOptions()
    )
    container = partial(run_command, ["docker", "run", "--rm", JUDGE_IMAGE, "true"], check=True)
    for name in options.sandboxes:
        with Server({"NOJ_SANDBOX": name}) as server, open_sandbox(name) as sandbox:
            problem = server.api.import_problem(workload.package)
            actions: dict[str, Callable[[], object]] = {
                "total": partial(server.api.judge, problem, "python3", source),
                "engine": partial(judge_task, sandbox, task),
                "container": container,
            }
            timings = measure_interleaved(
                {key: create_measurement(action) for key, action in actions.items()},
                options.rounds or OVERHEAD_ROUNDS,
            )
        total_ms, engine_ms, container_ms = (1000 * timing.median for timing in timings.values())
        overhead_ratio = (total_ms - engine_ms) / container_ms
        rows.append(
            [
                name,
                f"{total_ms:.0f}",
                f"{total_ms - engine_ms:.0f}",
                f"{container_ms:.0f}",
                f"{overhead_ratio:.2f} {format_target_result(overhead_ratio < 0.2)}",
            ]
        )
    print_table(
        "Overhead (web, queue, database and response), in ms. The target is under 0.2.",
        ["Sandbox", "Submission", "Overhead", "docker run --rm", "Ratio"],
        rows,
    )
