"""Time bundles from the HTTP submit to the verdict, against the minimum cost of other designs."""

import io
import json
import socket
import subprocess
import time
from contextlib import ExitStack

from bench.errors import BenchError
from bench.options import Options
from bench.report import format_target_result, print_progress, print_table
from bench.server import Server
from bench.timing import Measurement, measure_interleaved
from judging.sandbox.docker import connect_to_docker
from problems.packages.bundles.image_names import STOCK_EVALUATOR_IMAGE, STOCK_SOLUTION_IMAGE
from problems.packages.file_trees import write_zip

DEFAULT_ROUNDS = 9
FEW_CALLS, MANY_CALLS = 20, 10_000
FEW_CALLS_TARGET, MANY_CALLS_TARGET = 4, 3
MANIFEST = {
    "format_version": 1,
    "title": "Sums",
    "description": "Add two numbers.",
    "runtime_config": {
        "evaluator": {
            "image": STOCK_EVALUATOR_IMAGE,
            "time_limit_ms": 60_000,
            "memory_limit_mb": 256,
        },
        "solution": {
            "image": STOCK_SOLUTION_IMAGE,
            "call_timeout_ms": 2000,
            "memory_limit_mb": 256,
        },
    },
}
SCRIPT = """
from noj_evaluator_sdk import SolutionRunner, result
runner = SolutionRunner()
right = [runner.call("add", n, 7 * n) == 8 * n for n in range(CALLS)]
cases = [{"case_id": str(n), "status": "Accepted" if ok else "WrongAnswer", "hidden": n > 1}
         for n, ok in enumerate(right[:20])]
result.accept(100 * sum(right) / CALLS, details={"cases": cases})
"""
BARE_SERVER = """
import json, socket
stream = socket.socket(fileno=0).makefile("rwb")
for line in stream:
    _, _, (a, b) = json.loads(line)
    stream.write(json.dumps([3, a + b]).encode() + b"\\n")
    stream.flush()
"""


def run(options: Options) -> None:
    baselines = {
        "bundle-20-calls": _measure_container_startup,
        "bundle-10000-calls": _measure_socket_calls,
    }
    if not (selected := options.select(baselines)):
        return
    rounds, rows = options.rounds or DEFAULT_ROUNDS, []
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(Server({"NOJ_SANDBOX": name})) for name in options.sandboxes
        }
        for workload, baseline in selected.items():
            print_progress(f"Timing {workload}.")
            has_few_calls = baseline is _measure_container_startup
            call_count = FEW_CALLS if has_few_calls else MANY_CALLS
            measurements = {
                str(name): _build_judge_measurement(server, call_count)
                for name, server in servers.items()
            }
            timings = measure_interleaved({"baseline": baseline, **measurements}, rounds)
            target = (
                f"{FEW_CALLS_TARGET}x faster" if has_few_calls else f"within {MANY_CALLS_TARGET}x"
            )
            row = [workload, target, timings["baseline"].format_ms()]
            for name in measurements:
                ratio = timings[name].median / timings["baseline"].median
                is_met = (
                    1 / ratio >= FEW_CALLS_TARGET if has_few_calls else ratio <= MANY_CALLS_TARGET
                )
                reported_ratio = 1 / ratio if has_few_calls else ratio
                row += [
                    timings[name].format_ms(),
                    f"{reported_ratio:.2f}x {format_target_result(is_met)}",
                ]
            rows.append(row)
    print_table(
        f"Bundles, in ms: median (min-max) of {rounds} rounds. The baselines are starting and "
        "removing two containers, and the same JSON over a bare socket pair.",
        ["Workload", "Target", "Baseline", *(text for name in servers for text in (name, "Ratio"))],
        rows,
    )


def _build_judge_measurement(server: Server, call_count: int) -> Measurement:
    files = {
        "problem.json": json.dumps(MANIFEST),
        "evaluate.py": SCRIPT.replace("CALLS", str(call_count)),
    }
    package = io.BytesIO()
    write_zip({name: [text.encode()] for name, text in files.items()}, package)
    problem_id = server.api.import_problem(package.getvalue())

    def measure_round(round_number: int) -> float:
        source = f"def add(a, b{round_number}):\n    return a + b{round_number}\n"
        seconds, result = server.api.judge(problem_id, "python3", source)
        if result["verdict"] != "AC":
            raise BenchError(f"A bundle got {result['verdict']}.\n{result['output']}")
        return seconds

    return measure_round


def _measure_container_startup(round_number: int) -> float:
    client = connect_to_docker()
    started_at = time.perf_counter()
    containers = [
        client.containers.run(image, ["sleep", "60"], detach=True, network_mode="none")
        for image in (STOCK_EVALUATOR_IMAGE, STOCK_SOLUTION_IMAGE)
    ]
    for container in containers:
        container.remove(force=True)
    return time.perf_counter() - started_at


def _measure_socket_calls(round_number: int) -> float:
    client_socket, server_socket = socket.socketpair()
    command = ["/usr/bin/python3", "-c", BARE_SERVER]  # the interpreter that bubblewrap uses
    with (
        subprocess.Popen(command, stdin=server_socket.fileno()),
        server_socket,
        client_socket,
        client_socket.makefile("rwb") as stream,
    ):

        def call_server(number: int) -> None:
            stream.write(json.dumps([0, "add", [number, 7 * number]]).encode() + b"\n")
            stream.flush()
            if json.loads(stream.readline())[1] != 8 * number:
                raise BenchError("The bare socket pair gave a wrong sum.")

        call_server(0)  # exclude the server's start-up time
        started_at = time.perf_counter()
        for number in range(MANY_CALLS):
            call_server(number)
        return time.perf_counter() - started_at
