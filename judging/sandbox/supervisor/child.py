"""Confines a fork of the supervisor, then execs the job's command or resumes Python.

Everything here runs before any untrusted code. If a step fails, the child reports the error through
a pipe and exits, so a job never runs with a protection missing.
"""

from __future__ import annotations

import _signal
import os
import resource
import sys

from . import kernel, scratch
from .limits import MAX_ADDRESS_SPACE_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..jobs import JobRequest

# Not lowered, because some programs raise their own RLIMIT_STACK.
HARD_STACK_LIMIT = resource.getrlimit(resource.RLIMIT_STACK)[1]
# Only a bundle's instances have a third scratch mount, the workspace.
MAX_OPEN_FILES = 1024 if len(scratch.MOUNT_FDS) > 2 else 128


def set_inherited_attributes() -> None:
    """Set the signal dispositions, rlimits and OOM score that every job inherits."""
    # Python handles SIGINT, which would let a job signal PID 1, and ignores the other two.
    for signal_number in (_signal.SIGINT, _signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(signal_number, _signal.SIG_DFL)
    for rlimit, value in (
        (resource.RLIMIT_AS, MAX_ADDRESS_SPACE_BYTES),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_SIGPENDING, 1024),
    ):
        resource.setrlimit(rlimit, (value, value))
    # If the host runs out of memory, the OOM killer picks the largest job before the site.
    with open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")


def start_job(request: JobRequest, fds: tuple[int, ...], error_pipe: int) -> None:
    """Turn this fork into the job. Return only for a Python job, which has no `command`.

    A setup error is written to `error_pipe`, so that the host does not attribute it to the job.
    """
    try:
        _confine_process(request, fds)
        if request["command"]:
            error_pipe = os.dup2(error_pipe, len(fds), inheritable=False)
            os.closerange(error_pipe + 1, MAX_OPEN_FILES)
            _execute_command(request["command"])
        _reset_interpreter(request)
    except BaseException as error:
        os.write(error_pipe, repr(error).encode())
        os._exit(127)
    os.closerange(len(fds), MAX_OPEN_FILES)


def _confine_process(request: JobRequest, fds: tuple[int, ...]) -> None:
    os.setsid()
    for target_fd, source_fd in enumerate(fds):  # ascending, so dup2 overwrites no later source
        os.dup2(source_fd, target_fd)
    for path, fd in request["fd_by_link"].items():
        if directory := os.path.dirname(path):
            os.makedirs(directory, exist_ok=True)
        os.symlink(f"/proc/self/fd/{fd}", path)
    for alias in request["output_aliases"]:
        os.symlink(request["output_file"], alias)
    for name, value in request["environment"].items():
        os.environ[name] = value
    file_size_limit = request["file_bytes"] + 1  # the extra byte proves that the limit was exceeded
    resource.setrlimit(resource.RLIMIT_FSIZE, (file_size_limit, file_size_limit))
    resource.setrlimit(resource.RLIMIT_STACK, (request["memory_bytes"], HARD_STACK_LIMIT))
    if not request["allows_processes"]:
        kernel.load_single_process_filter()


def _execute_command(command: tuple[str, ...]) -> None:
    if "/" in command[0]:
        os.execv(command[0], command)  # unlike execvp, this runs no Python code
    os.execvp(command[0], command)


def _reset_interpreter(request: JobRequest) -> None:
    """Restore the state that a newly started interpreter would have."""
    _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    _signal.signal(_signal.SIGPIPE, _signal.SIG_IGN)
    kernel.set_dumpable(True)  # otherwise the job cannot use /proc/self
    kernel.set_thread_stack_size(request["memory_bytes"])
    # gc.freeze() covers the old __main__, so the script's globals would never be finalized.
    main_module = type(sys)("__main__")
    vars(main_module).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main_module
    # The old stream objects cache properties, such as seekability, of the supervisor's files.
    for fd, name in enumerate(("stdin", "stdout", "stderr")):
        old_stream = getattr(sys, name)
        stream = open(  # noqa: SIM115 - it stays open
            fd,
            old_stream.mode,
            buffering=1 if name == "stderr" else -1,
            encoding=old_stream.encoding,
            errors=old_stream.errors,
            newline="\n",
            closefd=False,
        )
        stream.buffer.raw.name = old_stream.name
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
