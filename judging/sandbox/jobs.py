"""The plain data that describes a job and its result.

The host builds every `Job`. In an `ExecutionResult`, the supervisor measures the times and memory,
but the job controls `exit_code`, `stdout`, `stderr` and `files`, so those are untrusted.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TypedDict

MB = 1024 * 1024

# Paths inside an instance. Only scratch space is writable.
PROGRAM_DIR = "/program"
SHARED_DIR = "/shared"
SCRATCH_DIR = "/tmp"  # the working directory, unless the instance has WORKSPACE_DIR
WORKSPACE_DIR = "/workspace"
SDK_DIR = f"{SHARED_DIR}/sdk"


class SandboxError(Exception):
    """The sandbox itself failed. This implies nothing about the job's program."""


@dataclass(frozen=True)
class Limits:
    cpu_ms: int
    wall_ms: int
    memory_bytes: int
    file_bytes: int  # for standard output, standard error and each file in scratch space
    scratch_bytes: int
    allows_processes: bool = False  # threads are always allowed
    workspace_bytes: int = 0  # the size of WORKSPACE_DIR, which one file may fill
    startup_ms: int = 0  # if set, `wall_ms` counts from the first output, which has this timeout


@dataclass(frozen=True)
class Runtime:
    """The software and permissions of an instance. Different runtimes never share an instance."""

    image: str | None = None  # None selects the image with the compilers
    sdk_module: str = ""  # preloaded by the supervisor, so that its forks need not import it
    allows_loopback: bool = False  # allows sockets, which reach only the instance itself
    is_jury: bool = False  # an instance that has held answers never runs a submission


@dataclass(frozen=True)
class Job:
    # None runs PROGRAM_DIR/main.py in a fork of the supervisor, which avoids starting Python.
    command: tuple[str, ...] | None
    limits: Limits
    stdin: Path | bytes | int = b""  # an int is a file descriptor, such as a pipe's
    environment: Mapping[str, str] = field(default_factory=dict)
    descriptors: tuple[int, ...] = ()  # extra file descriptors, numbered from 3 in the job
    # Which of `descriptors` count toward the output limit, by their numbers in the job.
    output_descriptors: tuple[int, ...] = ()
    stdout: int | None = None  # a file descriptor that replaces `ExecutionResult.stdout`
    # Files in the working directory. They are symlinks to memfds, so they use no scratch space.
    inputs: Mapping[str, Path | bytes] = field(default_factory=dict)
    outputs: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # maps an extra name to a file's name
    # A regular file that the job creates in scratch space, under this name in any letter case.
    output_file: str = ""
    # Slower, but the job can reopen /dev/stdout without truncating its earlier output.
    pipe_stdout: bool = False


class JobRequest(TypedDict):
    """A job as the supervisor receives it, along with an array of file descriptors."""

    command: tuple[str, ...] | None
    environment: dict[str, str]
    cpu_ms: int
    wall_ms: int
    memory_bytes: int
    file_bytes: int  # RLIMIT_FSIZE
    output_bytes: int
    output_indexes: tuple[int, ...]  # of the descriptors that `output_bytes` applies to
    fd_by_link: dict[str, int]  # symlinks to create in the working directory
    job_fd_count: int  # the remaining descriptors are for the supervisor only
    output_file: str  # the supervisor copies this file to the last descriptor
    output_aliases: tuple[str, ...]
    startup_ms: int
    allows_processes: bool


class ExceededLimit(StrEnum):
    """If a job exceeds several limits, the first in this order is reported."""

    CPU = "cpu"
    MEMORY = "memory"
    OUTPUT = "output"
    SCRATCH = "scratch"
    WALL = "wall"


@dataclass(frozen=True)
class ExecutionResult:
    exit_code: int  # -N if signal N killed the job
    exceeded_limit: ExceededLimit | None
    cpu_ms: int
    memory_kb: int
    largest_allocation_bytes: int  # the longest requested mapping, if it was 16 MB or more
    stdout: bytes
    stderr: bytes
    files: Mapping[str, bytes] = field(default_factory=dict)  # `Job.outputs` and `Job.output_file`
    wall_ms: int = 0

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0 and self.exceeded_limit is None
