"""The job of the solution's instance: a fork server that starts and restarts the solution process.

The evaluator requests a new process by sending a socket on CONTROL_FD. The solution can kill or
stop the fork server, but that only makes its own later calls fail.
"""

from __future__ import annotations

import contextlib
import os
import select
import signal
import socket
import sys

from noj_solution_sdk import _server

from . import CONTROL_FD, file_stream


def main() -> None:
    entry_point = sys.stdin.read()
    file_stream.extract_files()
    control = socket.socket(fileno=CONTROL_FD)
    control.send(b"ready")
    watched_fds: list[int] = [CONTROL_FD]  # followed by the solution's pidfd while it runs
    while True:
        readable_fds, _, _ = select.select(watched_fds, [], [])
        wait_status = _kill_solution(watched_fds)
        # If its pidfd was readable, the solution was dead before `_kill_solution` sent SIGKILL.
        if set(readable_fds) != {CONTROL_FD} and wait_status == signal.SIGKILL:
            os._exit(128 + signal.SIGKILL)
        if CONTROL_FD in readable_fds:
            _, channel_fds, _, _ = socket.recv_fds(control, 16, 1)
            if not channel_fds:
                os._exit(0)
            if (pid := os.fork()) == 0:
                _run_solution(control, channel_fds[0], entry_point)
            os.close(channel_fds[0])
            watched_fds.append(os.pidfd_open(pid))


def _kill_solution(watched_fds: list[int]) -> int | None:
    """Kill the solution and its children, which would keep the channel open.

    Return its wait status, or None if it was not running.
    """
    if len(watched_fds) == 1:
        return None
    os.close(watched_fds.pop())
    with contextlib.suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
    return os.wait()[1]


def _run_solution(control: socket.socket, channel_fd: int, entry_point: str) -> None:
    try:
        control.close()
        # Output is discarded, because it could carry a hidden input into the evaluator's log.
        null_fd = os.open(os.devnull, os.O_RDWR)
        for standard_fd in (0, 1, 2):
            os.dup2(null_fd, standard_fd)
        _server.serve_calls(channel_fd, os.path.abspath(entry_point))
    finally:
        os._exit(0)
