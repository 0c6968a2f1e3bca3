"""Keeps each jury program in a sandbox instance while one task is judged."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from judging.engine.invocation import build_run_command
from judging.engine.jury.compilation import (
    JURY_RUNTIME,
    SOURCE_DIR,
    CompiledJuryProgram,
    compile_jury_program,
    list_search_directories,
)
from judging.engine.task import ProblemData
from judging.sandbox import MB, ExecutionResult, Job, Limits, Sandbox, SandboxInstance
from problems.packages.plan import JuryProgram

SCRATCH_BYTES = 64 * MB
OUTPUT_BYTES = 64 * MB


@dataclass(frozen=True)
class JuryProgramRunner:
    spec: JuryProgram
    compiled: CompiledJuryProgram
    instance: SandboxInstance
    limits: Limits

    def build_job(self, arguments: Sequence[str], **job_options: Any) -> Job:
        command, environment = build_run_command(self.compiled.program, self.spec.memory_limit_mb)
        if command is None:  # a forked Python has no argv, so its wrapper in support/ reads these
            script_path = f"{SOURCE_DIR}/{self.spec.files[0]}"
            environment["NOJ_SEARCH_PATH"] = "\n".join(list_search_directories(self.spec.files))
            environment["NOJ_ARGUMENTS"] = "\n".join([script_path, *arguments])
        return Job(
            command and (*command, *arguments), self.limits, environment=environment, **job_options
        )

    def run(self, arguments: Sequence[str], **job_options: Any) -> ExecutionResult:
        return self.instance.run(self.build_job(arguments, **job_options))


class JuryRunnerPool:
    """Compiles a program and acquires its instance on first use. `stack` releases the instances."""

    def __init__(self, sandbox: Sandbox, problem: ProblemData, stack: ExitStack) -> None:
        self._sandbox, self._problem, self._stack = sandbox, problem, stack
        self._loaded_programs: dict[object, tuple[CompiledJuryProgram, SandboxInstance]] = {}

    def get_runner(
        self, spec: JuryProgram, *, time_limit_ms: int | None = None
    ) -> JuryProgramRunner:
        """`time_limit_ms` overrides both the CPU and the wall time limit."""
        cpu_ms = time_limit_ms or spec.time_limit_ms
        limits = Limits(
            cpu_ms=cpu_ms,
            wall_ms=time_limit_ms or 3 * cpu_ms,
            memory_bytes=spec.memory_limit_mb * MB,
            file_bytes=OUTPUT_BYTES,
            scratch_bytes=SCRATCH_BYTES,
        )
        # Checkers that differ only in their arguments share an instance.
        key = spec.files, spec.language, spec.convention, spec.flags, limits
        if key not in self._loaded_programs:
            compiled = compile_jury_program(self._sandbox, self._problem, spec)
            instance = self._stack.enter_context(
                self._sandbox.acquire_instance(limits, compiled.files, JURY_RUNTIME)
            )
            self._loaded_programs[key] = compiled, instance
        compiled, instance = self._loaded_programs[key]
        return JuryProgramRunner(compiled.get_effective_spec(spec), compiled, instance, limits)
