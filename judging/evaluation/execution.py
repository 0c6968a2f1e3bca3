"""Runs the evaluator and the solution of one evaluation, each in its own sandbox instance."""

import json
import os
import secrets
import shlex
import socket
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from pathlib import Path

from judging.engine.compilation import MAX_LOG_BYTES
from judging.engine.excerpts import make_excerpt
from judging.engine.languages import LANGUAGES
from judging.evaluation.bridge import serve_bridge
from judging.evaluation.gateway import LlmGateway
from judging.evaluation.journal import Journal
from judging.sandbox import (
    MB,
    SDK_DIR,
    ExecutionResult,
    Job,
    Limits,
    Runtime,
    Sandbox,
    SandboxInstance,
)
from judging.sandbox.exchange import create_memfd, read_output
from problems.packages.bundles.manifest import ProgrammingConfig

MAX_MEMORY_MB = 4096
MIN_MEMORY_MB = 32  # Python itself needs about half of this
MAX_TIME_MS = 300_000
STARTUP_TIMEOUT_MS = 30_000
OUTPUT_BYTES = 64 * MB
WORKSPACE_BYTES = 512 * MB
SOLUTION_EXIT_TIMEOUT_S = 2
JOURNAL_FD = 5  # must equal noj_runtime.JOURNAL_FD
ENVIRONMENT = {
    "PYTHONPATH": SDK_DIR,
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "OMP_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class PackedSolution:
    file_stream: Path
    entry_point: str
    source: bytes  # of `entry_point`


@dataclass(frozen=True)
class EvaluationRequest:
    config: ProgrammingConfig
    package_stream: Path  # the bundle, as a file stream
    solution: PackedSolution
    images: Mapping[str, str]  # from `choose_images`
    gateway: LlmGateway | None = None
    # Returns whether any earlier evaluation with this package scored above its argument.
    has_stored_score_above: Callable[[int], bool] = lambda score: False


@dataclass(frozen=True)
class EvaluationRun:
    evaluator: ExecutionResult
    solution: ExecutionResult | None  # None if it did not exit, and its instance was stopped
    journal: Journal
    syntax_error: str
    secret_marker: str  # replaced RESULT_MARKER in this run


@dataclass(frozen=True)
class _InstanceConfig:
    sandbox: Sandbox
    runtime: Runtime
    limits: Limits

    def acquire_instance(self, script: str = "") -> AbstractContextManager[SandboxInstance]:
        """By default, main.py calls `main` in the module that the supervisor has preloaded."""
        script = script or f"__import__('sys').modules['{self.runtime.sdk_module}'].main()"
        files = {"main.py": script.encode()}
        return self.sandbox.acquire_instance(self.limits, files, self.runtime)


def run_evaluation(sandbox: Sandbox, request: EvaluationRequest) -> EvaluationRun:
    solution_config = _build_solution_config(sandbox, request)
    secret_marker = f"---RESULT-{secrets.token_hex(12)}---"
    evaluator_socket, solution_socket = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with (
        evaluator_socket,
        solution_socket,
        solution_config.acquire_instance() as instance,
        ThreadPoolExecutor(1) as executor,
    ):
        future = executor.submit(
            _run_solution, instance, solution_config.limits, request.solution, solution_socket
        )
        try:
            execution, journal = _run_evaluator(sandbox, request, evaluator_socket, secret_marker)
        finally:
            evaluator_socket.close()  # on EOF, the solution's fork server exits
            if has_timed_out := bool(wait([future], SOLUTION_EXIT_TIMEOUT_S).not_done):
                instance.interrupt()
    syntax_error = find_syntax_error(sandbox, request) if journal.find_event("load_failed") else ""
    solution_execution = None if has_timed_out else future.result()
    return EvaluationRun(execution, solution_execution, journal, syntax_error, secret_marker)


def _get_wall_ms(request: EvaluationRequest) -> int:
    return min(request.config.runtime_config.evaluator.time_limit_ms, MAX_TIME_MS)


def _build_evaluator_config(sandbox: Sandbox, request: EvaluationRequest) -> _InstanceConfig:
    memory_mb = request.config.runtime_config.evaluator.memory_limit_mb
    return _InstanceConfig(
        sandbox,
        Runtime(request.images["evaluator"], "noj_runtime.evaluator", allows_loopback=True),
        _build_limits(memory_mb, _get_wall_ms(request), request.package_stream, STARTUP_TIMEOUT_MS),
    )


def _build_solution_config(sandbox: Sandbox, request: EvaluationRequest) -> _InstanceConfig:
    memory_mb = request.config.runtime_config.solution.memory_limit_mb
    # Only a fallback: the solution's job normally ends when the evaluator's does.
    wall_ms = 4 * STARTUP_TIMEOUT_MS + _get_wall_ms(request)
    return _InstanceConfig(
        sandbox,
        Runtime(request.images["solution"], "noj_runtime.solution"),
        _build_limits(memory_mb, wall_ms, request.solution.file_stream),
    )


def _build_limits(memory_mb: int, wall_ms: int, file_stream: Path, startup_ms: int = 0) -> Limits:
    min_free_bytes = WORKSPACE_BYTES // 2  # after `file_stream` is extracted
    step_count = (file_stream.stat().st_size + min_free_bytes) // WORKSPACE_BYTES + 1
    return Limits(
        cpu_ms=startup_ms + wall_ms,  # equivalent to one core
        wall_ms=wall_ms,
        startup_ms=startup_ms,
        memory_bytes=min(max(memory_mb, MIN_MEMORY_MB), MAX_MEMORY_MB) * MB,
        file_bytes=OUTPUT_BYTES,
        scratch_bytes=256 * MB,
        workspace_bytes=step_count * WORKSPACE_BYTES,
        allows_processes=True,
    )


def _run_solution(
    instance: SandboxInstance, limits: Limits, solution: PackedSolution, control: socket.socket
) -> ExecutionResult:
    with control, solution.file_stream.open("rb") as file_stream:
        fds = control.fileno(), file_stream.fileno()
        return instance.run(Job(None, limits, solution.entry_point.encode(), ENVIRONMENT, fds))


def _run_evaluator(
    sandbox: Sandbox, request: EvaluationRequest, control: socket.socket, secret_marker: str
) -> tuple[ExecutionResult, Journal]:
    config, gateway = request.config.runtime_config, request.gateway
    # These secrets go on standard input, because `Job.environment` enters the supervisor's memory.
    startup_config = {
        "command": shlex.split(config.evaluator.command),
        "has_bridge": config.evaluator.network.enabled,
        "environment": {
            "NOJ_RESULT_MARKER": secret_marker,
            "NOJ_CALL_TIMEOUT_MS": str(config.solution.call_timeout_ms),
            **(gateway.environment if gateway else {}),
        },
    }
    instance_config = _build_evaluator_config(sandbox, request)
    limits = instance_config.limits
    with instance_config.acquire_instance() as instance, ExitStack() as stack:
        file_stream = stack.enter_context(request.package_stream.open("rb"))
        journal_fd = create_memfd("journal")
        stack.callback(os.close, journal_fd)
        fds = [control.fileno(), file_stream.fileno(), journal_fd]
        if config.evaluator.network.enabled:
            fds.append(stack.enter_context(serve_bridge(gateway)))
        stdin = json.dumps(startup_config).encode()
        execution = instance.run(Job(None, limits, stdin, ENVIRONMENT, tuple(fds), (JOURNAL_FD,)))
        return execution, Journal.parse(read_output(journal_fd, limits.file_bytes))


def find_syntax_error(sandbox: Sandbox, request: EvaluationRequest) -> str:
    """Compile the solution without running it, and return the error or "".

    It uses a separate job, because an error that the solution reports could hold a hidden input.
    """
    solution, instance_config = request.solution, _build_solution_config(sandbox, request)
    script = LANGUAGES["python3"].compile_command.replace("main.py", solution.entry_point)
    with instance_config.acquire_instance(script) as instance:
        execution = instance.run(Job(None, instance_config.limits, solution.source))
    return "" if execution.succeeded else make_excerpt(execution.stderr, MAX_LOG_BYTES).strip()
