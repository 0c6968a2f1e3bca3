"""The evaluator's connection to one solution process."""

from __future__ import annotations

import os
import select
import socket
import time

from noj_runtime import CONTROL_FD, wire

CHUNK_BYTES = 65536


class SolutionChannel:
    """Raises TimeoutError at a deadline, and another OSError if the connection is unusable."""

    def __init__(self) -> None:
        """Ask the fork server to kill the current solution process, if any, and start another."""
        self._socket, solution_socket = socket.socketpair()
        self._socket.setblocking(False)
        self._buffer = bytearray()
        self._read_poller, self._write_poller = select.poll(), select.poll()
        self._read_poller.register(self._socket, select.POLLIN)
        self._write_poller.register(self._socket, select.POLLOUT)
        with solution_socket, socket.socket(fileno=os.dup(CONTROL_FD)) as control:
            control.setblocking(False)
            socket.send_fds(control, [b"start"], [solution_socket.fileno()])

    def send(self, line: bytes, deadline: float) -> None:
        unsent = memoryview(line)
        while unsent:
            try:
                unsent = unsent[self._socket.send(unsent, socket.MSG_NOSIGNAL) :]
            except BlockingIOError:
                _wait_until_ready(self._write_poller, deadline)

    def receive(self, deadline: float) -> bytes:
        searched_bytes = 0
        while (line_end := self._buffer.find(b"\n", searched_bytes)) < 0:
            if (searched_bytes := len(self._buffer)) > wire.MAX_MESSAGE_BYTES:
                raise OSError(f"the solution sent a line of over {wire.MAX_MESSAGE_BYTES:,} bytes")
            _wait_until_ready(self._read_poller, deadline)
            if not (chunk := self._socket.recv(CHUNK_BYTES)):
                raise OSError("the solution's process has exited")
            self._buffer += chunk
        line = bytes(self._buffer[:line_end])
        del self._buffer[: line_end + 1]
        return line

    def close(self) -> None:
        self._socket.close()


def _wait_until_ready(poller: select.poll, deadline: float) -> None:
    remaining_ms = (deadline - time.monotonic()) * 1000
    if remaining_ms <= 0 or not poller.poll(remaining_ms):
        raise TimeoutError
