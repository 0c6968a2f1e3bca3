"""Compiles source code in the sandbox."""

from collections.abc import Mapping
from dataclasses import dataclass

from judging.engine.excerpts import make_excerpt
from judging.engine.languages import Language
from judging.sandbox import (
    DEFAULT_RUNTIME,
    MB,
    PROGRAM_DIR,
    ExceededLimit,
    Job,
    Limits,
    Runtime,
    Sandbox,
    SandboxError,
)
from problems.messages import catalog

COMPILE_LIMITS = Limits(
    cpu_ms=20_000,
    wall_ms=90_000,
    memory_bytes=1536 * MB,
    file_bytes=256 * MB,
    scratch_bytes=768 * MB,
    allows_processes=True,
)
MAX_PROGRAM_BYTES = 128 * MB
MAX_LOG_BYTES = 16_384
COMMAND_NOT_FOUND = 127  # the shell's exit code
NOTE_BY_EXCEEDED_LIMIT = {
    ExceededLimit.CPU: catalog.COMPILER_TIMEOUT,
    ExceededLimit.WALL: catalog.COMPILER_TIMEOUT,
    ExceededLimit.MEMORY: catalog.COMPILER_OUT_OF_MEMORY,
    ExceededLimit.OUTPUT: catalog.PROGRAM_TOO_LARGE,
    ExceededLimit.SCRATCH: catalog.PROGRAM_TOO_LARGE,
}


@dataclass(frozen=True)
class CompiledProgram:
    language: Language
    file_name: str
    content: bytes  # the source itself, for an interpreted language
    template_values: Mapping[str, str]
    log: str


class CompileError(Exception):
    """The source does not compile. The message is the compiler's log."""


class CompileLimitError(CompileError):
    """The compiler exceeded a limit. That can depend on the host's load, so do not cache it."""


def compile_source(
    sandbox: Sandbox, language: Language, source: str, runtime: Runtime = DEFAULT_RUNTIME
) -> CompiledProgram:
    template_values = language.get_template_values(source) if language.get_template_values else {}
    file_name = language.source_name.format_map(template_values)
    content = language.encode_source(source)
    if language.run_command is None:
        job = Job(None, COMPILE_LIMITS, content)
        files = {"main.py": language.compile_command.encode()}
    else:
        job = build_shell_job(
            language.compile_command, language.program_name, content, SOURCE=file_name
        )
        files = {file_name: content}
    compiler_output, log = run_compiler(sandbox, job, files, runtime)
    if language.program_name:
        file_name, content = language.program_name, compiler_output
    return CompiledProgram(language, file_name, content, template_values, log)


def build_shell_job(
    command: str, output_name: str | None, stdin: bytes = b"", **path_variables: str
) -> Job:
    """Return a job that runs `command`, then writes the file `output_name` to standard output.

    The command's own output goes to standard error. Each of `path_variables` is an environment
    variable, with a path relative to PROGRAM_DIR.
    """
    script = f"{{ {command}; }} >&2" + (f" && exec cat {output_name}" if output_name else "")
    environment = {name: f"{PROGRAM_DIR}/{path}" for name, path in path_variables.items()}
    return Job(("/bin/sh", "-c", script), COMPILE_LIMITS, stdin, environment)


def run_compiler(
    sandbox: Sandbox, job: Job, files: Mapping[str, bytes], runtime: Runtime
) -> tuple[bytes, str]:
    """Return the compiled file and the compiler's log."""
    execution = sandbox.run(job, files, runtime)
    log = make_excerpt(execution.stderr, MAX_LOG_BYTES).replace(f"{PROGRAM_DIR}/", "").strip()
    if execution.exit_code == COMMAND_NOT_FOUND:
        raise SandboxError(f"The compiler is missing: {log}")
    if not execution.exceeded_limit and "fatal error: Killed signal terminated program" in log:
        raise SandboxError(
            "The compiler was killed from outside the sandbox. The host may be out of memory."
        )
    if execution.exceeded_limit:
        note = NOTE_BY_EXCEEDED_LIMIT[execution.exceeded_limit]
        raise CompileLimitError(catalog.append_details(note, log))
    # If RLIMIT_FSIZE stops the assembler, GCC's log asks for a bug report, so it is replaced.
    if len(execution.stdout) > MAX_PROGRAM_BYTES or "error: File size limit exceeded" in log:
        raise CompileError(catalog.PROGRAM_TOO_LARGE)
    if not execution.succeeded:
        raise CompileError(log)
    return execution.stdout, log
