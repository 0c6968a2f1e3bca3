"""Runs a solution and an interactor, connected by two pipes, and attributes any failure.

The host keeps a copy of each end of both pipes. So neither process gets EOF or SIGPIPE until the
host has seen the other exit, and the order of their exits is always known.
"""

import os
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from threading import Event
from typing import IO

from judging.engine.checkers import get_checker
from judging.engine.compilation import CompiledProgram
from judging.engine.execution import CaseRun, IndexedCases
from judging.engine.failures import build_failure_result
from judging.engine.invocation import (
    apply_time_limit,
    build_run_command,
    compute_run_limits,
    is_borderline_timeout,
)
from judging.engine.jury.calls import INTERACTOR_LOG, build_interactor_call
from judging.engine.jury.result_parsers import parse_checker_result
from judging.engine.jury.runners import JuryProgramRunner, JuryRunnerPool
from judging.engine.results import CheckerResult
from judging.engine.task import JudgeTask, TestCaseData
from judging.engine.verdicts import Verdict
from judging.sandbox import ExecutionResult, Job, Sandbox, SandboxInstance
from problems.packages.plan import JuryProgram

INTERACTOR_ALLOWANCE_MS = 2000  # added to the solution's wall time limit, for the interactor's work
INTERACTOR_EXTRA_TIME_MS = 5000  # added to the interactor's limit, so the solution times out first
# A solution that the interactor rejects may crash before the interactor has finished exiting.
CRASH_GRACE_PERIOD_S = 0.25
MAX_ATTEMPTS = 2  # a borderline timeout is run again once


def run_with_interactor(
    sandbox: Sandbox,
    task: JudgeTask,
    program: CompiledProgram,
    runners: JuryRunnerPool,
    cases: IndexedCases,
) -> Generator[CaseRun]:
    """Run `program` with the interactor on each of `cases`, and yield the runs.

    Each run's `output` is the interactor's log, which a custom checker may then check.
    """
    assert task.problem.plan.interactor is not None
    limits = compute_run_limits(task)
    limits = replace(limits, wall_ms=limits.wall_ms + INTERACTOR_ALLOWANCE_MS)
    interactor = runners.get_runner(
        task.problem.plan.interactor, time_limit_ms=limits.wall_ms + INTERACTOR_EXTRA_TIME_MS
    )
    command, environment = build_run_command(program, task.options.memory_limit_mb)
    job = Job(command, limits, environment=environment)
    with (
        sandbox.acquire_instance(limits, {program.file_name: program.content}) as instance,
        ThreadPoolExecutor(1, "interactor") as executor,
    ):
        for index, test_case in cases:
            for _ in range(MAX_ATTEMPTS):
                instance.start()
                interactor.instance.start()
                with ExitStack() as stack:
                    session = _InteractiveSession(stack)
                    future = executor.submit(session.run_interactor, interactor, test_case)
                    execution, interactor_exited_first = session.run_solution(instance, job)
                    result, log = future.result()
                if not (is_borderline_timeout(execution, task) and result.verdict.is_passing):
                    break
            execution = apply_time_limit(execution, task)
            was_rejected_first = interactor_exited_first and not result.verdict.is_passing
            if not (execution.succeeded or was_rejected_first or result.verdict == Verdict.IE):
                result = build_failure_result(execution, program, limits)
            has_custom_checker = isinstance(get_checker(task, test_case), JuryProgram)
            needs_checker = has_custom_checker and result.verdict == Verdict.AC
            yield CaseRun(index, execution, log, None if needs_checker else result)


class _InteractiveSession:
    """The two pipes of one run. Call its two methods concurrently."""

    def __init__(self, stack: ExitStack) -> None:
        self._solution_stdin, self._interactor_stdout = _create_pipe(stack)
        self._interactor_stdin, self._solution_stdout = _create_pipe(stack)
        self._interactor_exited = Event()

    def run_interactor(
        self, interactor: JuryProgramRunner, test_case: TestCaseData
    ) -> tuple[CheckerResult, bytes]:
        """Return the interactor's result and its log."""
        call = build_interactor_call(interactor.spec, test_case)
        pipes = {
            "stdin": self._interactor_stdin.fileno(),
            "stdout": self._interactor_stdout.fileno(),
        }
        # After a rejection or an error, SIGPIPE stops the solution before its time limit does.
        with self._interactor_stdin:
            with self._interactor_stdout:
                execution = interactor.run(call.arguments, **call.job_options, **pipes)
                self._interactor_exited.set()
            result = parse_checker_result(interactor.spec, execution, test_case.case.points)
            if result.verdict.is_passing:
                _drain_pipe(self._interactor_stdin)
        return result, execution.files[INTERACTOR_LOG]

    def run_solution(self, instance: SandboxInstance, job: Job) -> tuple[ExecutionResult, bool]:
        """Return the solution's result, and whether the interactor exited first."""
        job = replace(
            job, stdin=self._solution_stdin.fileno(), stdout=self._solution_stdout.fileno()
        )
        try:
            with self._solution_stdout:
                execution = instance.run(job)
                has_crashed = execution.exit_code and not execution.exceeded_limit
                timeout_s = CRASH_GRACE_PERIOD_S if has_crashed else 0
                return execution, self._interactor_exited.wait(timeout_s)
        finally:
            _drain_pipe(self._solution_stdin)


def _create_pipe(stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    read_fd, write_fd = os.pipe()
    for fd in (read_fd, write_fd):
        os.fchmod(fd, 0o666)  # so that the job's user can open /dev/stdin and /dev/stdout
    return (
        stack.enter_context(os.fdopen(read_fd, "rb", buffering=0)),
        stack.enter_context(os.fdopen(write_fd, "wb", buffering=0)),
    )


def _drain_pipe(pipe: IO[bytes]) -> None:
    """Discard data until EOF, so that the writer does not block after its reader has exited."""
    os.set_blocking(pipe.fileno(), True)
    while pipe.read(65536):
        pass
