"""A pipe that is copied to a file, for a job that reopens its standard output by name.

Reopening a memfd with O_TRUNC discards earlier output, whereas reopening a pipe does not. But
RLIMIT_FSIZE does not apply to a pipe, so the copying thread bounds what a job can make us store.
"""

import os
import threading

CHUNK_BYTES = 65536


class OutputPipe:
    """Copies the first `max_bytes` written to `write_fd` to `destination_fd`. Discards the rest."""

    def __init__(self, destination_fd: int, max_bytes: int) -> None:
        read_fd, self.write_fd = os.pipe()
        os.fchmod(self.write_fd, 0o622)  # so that the job's user can open /dev/stdout
        self._is_open = True
        self._thread = threading.Thread(
            target=_copy_stream, args=(read_fd, destination_fd, max_bytes), daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        """Wait until all data is copied. The job must have exited, or its instance been stopped."""
        if self._is_open:
            self._is_open = False
            os.close(self.write_fd)
            self._thread.join()


def _copy_stream(read_fd: int, destination_fd: int, remaining_bytes: int) -> None:
    with open(read_fd, "rb", buffering=0) as pipe:
        while chunk := pipe.read(CHUNK_BYTES):
            remaining_bytes -= os.write(destination_fd, chunk[:remaining_bytes])
