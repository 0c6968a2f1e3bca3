"""Time neuro_oj from the HTTP submit to the verdict, against DMOJ's grading alone."""

import signal
import subprocess
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from bench.directories import create_readable_directory
from bench.errors import BenchError
from bench.memory import measure_memory
from bench.options import Options
from bench.peer.installation import VERSION
from bench.peer.process import Peer, start_peer
from bench.report import format_target_result, print_progress, print_table
from bench.server import Server
from bench.timing import Measurement, Timing, measure_interleaved
from bench.workloads import MEMORY_LIMIT_MB, TIME_LIMIT_MS, WORKLOADS, Workload

DEFAULT_ROUNDS = 9
PEER = f"DMOJ {VERSION}"
IDLE_TARGET_MB = 400
IDLE_DELAY_S = 2


def run(options: Options) -> None:
    workloads = options.select(WORKLOADS).values()
    if not workloads:
        return
    rounds = options.rounds or DEFAULT_ROUNDS
    with ExitStack() as stack:
        peer = stack.enter_context(
            start_peer([workload for workload in workloads if workload.language != "java"])
        )
        servers: dict[str, Server] = {}
        for sandbox in options.sandboxes:
            print_progress(f"Starting a server on {sandbox}.")
            servers[sandbox] = stack.enter_context(Server({"NOJ_SANDBOX": sandbox}))
        memory_rows = _measure_idle_memory(servers, "after starting")
        speed_rows = []
        for workload in workloads:
            print_progress(f"Timing {workload.name}.")
            measurements = {
                name: _build_judge_measurement(name, server, workload)
                for name, server in servers.items()
            }
            baseline = (
                _build_java_baseline(workload)
                if workload.language == "java"
                else _build_peer_measurement(peer, workload)
            )
            timings = measure_interleaved({PEER: baseline, **measurements}, rounds)
            speed_rows.append(_format_speed_row(workload, timings))
            if workload.name == "cpp-small":
                speed_rows += _measure_first_submissions(baseline, servers, workload, rounds)
        memory_rows += _measure_idle_memory(servers, "after judging")
        toolchain_rows = _list_toolchains(servers, {workload.language for workload in workloads})
    print_table(
        f"Judging, in ms: median (min-max) of {rounds} rounds. Every test was accepted."
        " For Java, the peer is plain javac and java.",
        ["Workload", "Target", PEER, *(text for name in servers for text in (name, "Ratio"))],
        speed_rows,
    )
    print_table(
        "Toolchains. DMOJ has the host's, as bubblewrap does.",
        ["Language", *servers],
        toolchain_rows,
    )
    print_table(
        "Idle resident memory, in MB.",
        ["Server", "Web", "Worker", "Total", f"Under {IDLE_TARGET_MB}", "Warm sandboxes"],
        memory_rows,
    )


def _build_judge_measurement(name: str, server: Server, workload: Workload) -> Measurement:
    problem_id = server.api.import_problem(
        workload.package,
        title=workload.name,
        time_limit_ms=TIME_LIMIT_MS,
        memory_limit_mb=MEMORY_LIMIT_MB,
    )

    def measure_round(round_number: int) -> float:
        source = workload.build_source(round_number)
        seconds, result = server.api.judge(problem_id, workload.language, source)
        verdicts = [case["verdict"] for case in result["details"]["cases"]]
        _require_accepted(name, workload, verdicts, result["output"])
        return seconds

    return measure_round


def _build_peer_measurement(peer: Peer, workload: Workload) -> Measurement:
    def measure_round(round_number: int) -> float:
        seconds, verdicts, log = peer.judge(workload, workload.build_source(round_number))
        _require_accepted(PEER, workload, verdicts, log)
        return seconds

    return measure_round


def _measure_first_submissions(
    baseline: Measurement, servers: Mapping[str, Server], workload: Workload, rounds: int
) -> list[list[str]]:
    """Time the first submission after an upload and after a restart, against a warm peer."""

    def measure_after_upload(name: str, round_number: int) -> float:
        new_workload = replace(workload, name=f"{name} {time.time()}")  # the name seeds its tests
        return _build_judge_measurement(name, servers[name], new_workload)(round_number)

    def measure_after_start(name: str, round_number: int) -> float:
        servers[name].process.send_signal(signal.SIGINT)
        servers[name].process.wait()
        servers[name].start()
        return measure_after_upload(name, round_number)

    rows = []
    for label, measure, count in (
        ("upload", measure_after_upload, rounds),
        ("start", measure_after_start, 2),
    ):
        timings = measure_interleaved(
            {PEER: baseline, **{name: partial(measure, name) for name in servers}}, count
        )
        rows.append(
            _format_speed_row(
                replace(workload, name=f"first-after-{label}", target_ratio=1), timings
            )
        )
    return rows


def _build_java_baseline(workload: Workload) -> Measurement:
    """DMOJ's Java does not start on every machine, so this is the host's JDK with no sandbox."""

    def measure_round(round_number: int) -> float:
        with create_readable_directory() as directory:
            run = partial(subprocess.run, cwd=directory, capture_output=True, text=True, check=True)
            (directory / "Main.java").write_text(workload.build_source(round_number))
            started_at = time.perf_counter()
            run(["javac", "Main.java"])
            verdicts = [
                "AC"
                if run(["java", "Main"], input=workload.files[input_name]).stdout
                == workload.files[answer_name]
                else "WA"
                for input_name, answer_name in workload.file_names
            ]
            _require_accepted("plain Java", workload, verdicts, "")
            return time.perf_counter() - started_at

    return measure_round


def _require_accepted(judge: str, workload: Workload, verdicts: list[str], log: str) -> None:
    if verdicts != ["AC"] * workload.test_count:
        raise BenchError(
            f"{workload.name} on {judge} should have {workload.test_count} AC, "
            f"but has {dict(Counter(verdicts))}.\n{log}"
        )


def _format_speed_row(workload: Workload, timings: Mapping[str, Timing]) -> list[str]:
    row = [workload.name, f"{workload.target_ratio:g}x", timings[PEER].format_ms()]
    for name, timing in timings.items():
        if name != PEER:
            ratio = timings[PEER].median / timing.median
            row += [
                timing.format_ms(),
                f"{ratio:.2f}x {format_target_result(ratio >= workload.target_ratio)}",
            ]
    return row


def _list_toolchains(servers: Mapping[str, Server], languages: set[str]) -> list[list[str]]:
    rows = {language: [language] for language in sorted(languages)}
    for server in servers.values():
        for language_info in server.api.call("GET", "languages"):
            if language_info["id"] in rows:
                rows[language_info["id"]].append(language_info["version"])
    return list(rows.values())


def _measure_idle_memory(servers: Mapping[str, Server], phase: str) -> list[list[str]]:
    time.sleep(IDLE_DELAY_S)
    rows = []
    for name, server in servers.items():
        usage = measure_memory(server)
        total_mb = usage.web_mb + usage.worker_mb
        rows.append(
            [
                f"{name}, {phase}",
                *(f"{size:.0f}" for size in (usage.web_mb, usage.worker_mb, total_mb)),
                format_target_result(total_mb < IDLE_TARGET_MB),
                f"{usage.sandbox_mb:.0f} in {usage.sandbox_process_count} processes",
            ]
        )
    return rows
