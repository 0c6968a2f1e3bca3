"""One job's exchange with a supervisor: its file descriptors, the request and the report.

Design: a job's inputs and outputs are memfds, which the host passes with SCM_RIGHTS. No job data is
written to disk or passes through the supervisor's memory.

Threat model: a job can reopen any of its descriptors for writing through /proc/self/fd, so each
input is a sealed copy. The report comes from inside the instance, so it is validated, and each
output is read only up to the job's limit.
"""

import ctypes
import fcntl
import marshal
import os
import signal
import socket
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, NonNegativeInt

from judging.sandbox.jobs import ExceededLimit, ExecutionResult, Job, JobRequest, SandboxError
from judging.sandbox.output_pipe import OutputPipe

MARSHAL_VERSION = 4  # readable by every Python that an instance may have
# Portable builds of Python lack these constants and os.memfd_create.
MFD_CLOEXEC_AND_ALLOW_SEALING = 3
F_ADD_SEALS, ALL_SEALS = 1033, 0xF
_libc = ctypes.CDLL(None, use_errno=True)


class JobReport(BaseModel):
    """The supervisor's measurements of one job."""

    exit_code: int
    exceeded_limits: Annotated[
        set[ExceededLimit], BeforeValidator(lambda text: text.replace(",", " ").split())
    ]
    cpu_ms: NonNegativeInt
    wall_ms: NonNegativeInt
    memory_kb: NonNegativeInt
    largest_allocation_bytes: NonNegativeInt
    sent_sigkill: bool
    is_clean: bool  # whether scratch space was cleared, so that the instance can be reused
    start_error: str

    @classmethod
    def parse(cls, message: bytes) -> Self:
        first_line, _, start_error = message.decode(errors="replace").partition("\n")
        fields = dict(pair.split("=") for pair in first_line.split())
        return cls.model_validate({**fields, "start_error": start_error})


class JobExchange:
    """Owns the memfds of `job` until `close` is called."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._owned_fds: list[int] = []
        self._stdout_pipe: OutputPipe | None = None
        try:
            stdin = job.stdin
            self._stdin_fd = stdin if isinstance(stdin, int) else self._create_input(stdin)
            self._stdout_fd, self._stderr_fd = self._create_file(), self._create_file()
            self._input_fds = {name: self._create_input(data) for name, data in job.inputs.items()}
            self._output_fds = {name: self._create_file() for name in job.outputs}
            self._collected_fds = {job.output_file: self._create_file()} if job.output_file else {}
            if job.pipe_stdout:
                self._stdout_pipe = OutputPipe(self._stdout_fd, job.limits.file_bytes + 1)
        except BaseException:
            self.close()
            raise

    def send(self, connection: socket.socket) -> None:
        job, limits = self.job, self.job.limits
        stdout_fd = self._stdout_fd if job.stdout is None else job.stdout
        supervisor_fds = list(self._collected_fds.values())  # count as output; the job gets none
        if self._stdout_pipe:
            stdout_fd = self._stdout_pipe.write_fd
            supervisor_fds = [self._stdout_fd, *supervisor_fds]
        unnamed_fds = [self._stdin_fd, stdout_fd, self._stderr_fd, *job.descriptors]
        named_fds = self._input_fds | self._output_fds
        # A descriptor's index in `fds` is its number in the job.
        links = {name: index for index, name in enumerate(named_fds, len(unnamed_fds))}
        aliases = {alias: links[name] for alias, name in job.aliases.items() if name in links}
        fds = [*unnamed_fds, *named_fds.values(), *supervisor_fds]
        job_fd_count = len(fds) - len(supervisor_fds)
        request = JobRequest(
            command=job.command,
            environment=dict(job.environment),
            cpu_ms=limits.cpu_ms,
            wall_ms=limits.wall_ms,
            memory_bytes=limits.memory_bytes,
            file_bytes=max(limits.file_bytes, limits.workspace_bytes),
            output_bytes=limits.file_bytes,
            output_indexes=(
                *(1, 2, *job.output_descriptors),
                *(links[name] for name in job.outputs),
                *range(job_fd_count, len(fds)),
            ),
            fd_by_link=aliases | links,
            job_fd_count=job_fd_count,
            output_file=job.output_file,
            output_aliases=tuple(
                alias for alias, name in job.aliases.items() if name == job.output_file != alias
            ),
            startup_ms=limits.startup_ms,
            allows_processes=limits.allows_processes,
        )
        message = marshal.dumps(request, MARSHAL_VERSION)  # type: ignore[arg-type]
        socket.send_fds(connection, [message], fds)

    def build_result(self, report: JobReport) -> ExecutionResult:
        """Raise SandboxError if the job could not start or was killed from outside."""
        if report.start_error:
            raise SandboxError(f"The program could not be started: {report.start_error}")
        # Shells and noj_runtime.solution report a child's signal as 128 plus its number.
        sigkill_code = 128 + signal.SIGKILL if self.job.limits.allows_processes else -signal.SIGKILL
        if report.exit_code == sigkill_code and not (report.exceeded_limits or report.sent_sigkill):
            raise SandboxError(
                "The program was killed from outside the sandbox. The host may be out of memory."
            )
        max_bytes = self.job.limits.file_bytes
        if self._stdout_pipe:
            self._stdout_pipe.close()
            if os.fstat(self._stdout_fd).st_size > max_bytes:
                report.exceeded_limits.add(ExceededLimit.OUTPUT)
        exceeded_limits = (limit for limit in ExceededLimit if limit in report.exceeded_limits)
        file_fds = self._output_fds | self._collected_fds
        return ExecutionResult(
            exit_code=report.exit_code,
            exceeded_limit=next(exceeded_limits, None),
            cpu_ms=report.cpu_ms,
            wall_ms=report.wall_ms,
            memory_kb=report.memory_kb,
            largest_allocation_bytes=report.largest_allocation_bytes,
            stdout=read_output(self._stdout_fd, max_bytes),
            stderr=read_output(self._stderr_fd, max_bytes),
            files={name: read_output(fd, max_bytes) for name, fd in file_fds.items()},
        )

    def close(self) -> None:
        if self._stdout_pipe:
            self._stdout_pipe.close()
        while self._owned_fds:
            os.close(self._owned_fds.pop())

    def _create_file(self) -> int:
        self._owned_fds.append(create_memfd("stream"))
        return self._owned_fds[-1]

    def _create_input(self, content: Path | bytes) -> int:
        fd = self._create_file()
        _fill_and_seal(fd, content)
        return fd


def create_memfd(name: str) -> int:
    fd: int = _libc.memfd_create(name.encode(), MFD_CLOEXEC_AND_ALLOW_SEALING)
    if fd < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return fd


def read_output(fd: int, max_bytes: int) -> bytes:
    return os.pread(fd, min(os.fstat(fd).st_size, max_bytes), 0)


def _fill_and_seal(fd: int, content: Path | bytes) -> None:
    if isinstance(content, Path):
        with content.open("rb", buffering=0) as source:
            while os.sendfile(fd, source.fileno(), None, 1 << 30):
                pass
    else:
        os.write(fd, content)
    fcntl.fcntl(fd, F_ADD_SEALS, ALL_SEALS)
    os.lseek(fd, 0, os.SEEK_SET)
