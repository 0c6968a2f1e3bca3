"""Compare the CPU time that the judge reports with the time outside the sandbox."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from statistics import quantiles

from bench.directories import create_readable_directory
from bench.options import Options
from bench.report import format_target_result, print_progress, print_table
from bench.timing import Timing, measure_interleaved
from judging.engine.compilation import CompiledProgram, compile_source
from judging.engine.invocation import compute_run_limits
from judging.engine.languages import LANGUAGES
from judging.engine.task import JudgeTask, TestCaseData
from judging.sandbox import Job, Sandbox, open_sandbox
from problems.judging_options import JudgingOptions

DEFAULT_ROUNDS = 50
TOLERANCE = 0.03
SOURCE = """
int main(void) {
    unsigned long long state = 1;
    for (int step = 0; step < 150000000; step++)
        state = state * 6364136223846793005 + (state >> 33);
    return state == 0;
}
"""
TASK = JudgeTask(
    LANGUAGES["c"], SOURCE, [TestCaseData(b"", None)], JudgingOptions(time_limit_ms=10_000)
)


def run(options: Options) -> None:
    if not options.select({"fairness": None}):
        return
    rounds, rows = options.rounds or DEFAULT_ROUNDS, []
    for name in options.sandboxes:
        with open_sandbox(name) as sandbox, create_readable_directory() as directory:
            program = compile_source(sandbox, TASK.language, SOURCE)
            (path := directory / "main").write_bytes(program.content)
            path.chmod(0o700)
            measurements = {
                "outside": partial(_measure_outside_sandbox, path),
                "inside": partial(_measure_inside_sandbox, sandbox, program),
            }
            for state, load in (("idle", nullcontext), ("all cores busy", _saturate_cpus)):
                print_progress(f"Timing {name}, {state}.")
                with load():
                    outside, inside = measure_interleaved(measurements, rounds).values()
                error = inside.median / outside.median - 1
                target_result = f"{error:+.1%} {format_target_result(abs(error) <= TOLERANCE)}"
                rows.append(
                    [
                        f"{name}, {state}",
                        *_format_spread(outside),
                        *_format_spread(inside),
                        target_result,
                    ]
                )
    print_table(
        f"CPU time of one program, in ms, over {rounds} runs. A spread covers 90% of them.",
        ["Where", "Outside", "Spread", "Reported", "Spread", f"Within {TOLERANCE:.0%}"],
        rows,
    )


def _measure_outside_sandbox(path: Path, round_number: int) -> float:
    _, _, usage = os.wait4(os.posix_spawn(path, [str(path)], {}), 0)
    return usage.ru_utime + usage.ru_stime


def _measure_inside_sandbox(sandbox: Sandbox, program: CompiledProgram, round_number: int) -> float:
    job = Job(program.language.run_command, compute_run_limits(TASK))
    return sandbox.run(job, {program.file_name: program.content}).cpu_ms / 1000


def _format_spread(timing: Timing) -> tuple[str, str]:
    lowest, *_, highest = quantiles(timing.seconds, n=20, method="inclusive")
    return timing.format_ms(), f"{(highest - lowest) / timing.median:.1%}"


@contextmanager
def _saturate_cpus() -> Iterator[None]:
    busy_loop = [sys.executable, "-c", "import signal; signal.alarm(900)\nwhile True: pass"]
    processes = [subprocess.Popen(busy_loop) for _ in range(os.cpu_count() or 1)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()
