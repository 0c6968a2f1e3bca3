"""A Celery transport that needs no server. Messages are files, and a FIFO wakes the consumer.

Kombu's own filesystem transport can read a partly written message, and polls for new ones.
"""

import os
import select
import time
import uuid
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

MAX_POLL_TIMEOUT_S = 1.0  # another consumer may have read the notification
FIFO_NAME = "notification_fifo"


class Channel(virtual.Channel):
    connection: "Transport"

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        temporary_path = self.connection.directory / f"{time.time_ns()}-{uuid.uuid4().hex}"
        temporary_path.write_text(json.dumps(message))
        temporary_path.rename(f"{temporary_path}.{queue}")
        with suppress(BlockingIOError):  # a full FIFO already holds a notification
            os.write(self.connection.notification_fifo, b"!")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._list_message_paths(queue):
            # The consumer that deletes a message owns it. A file that a power failure left empty
            # raises ValueError and is dropped.
            with suppress(FileNotFoundError, ValueError):
                text = path.read_text()
                path.unlink()
                return json.loads(text)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._list_message_paths(queue))

    def _list_message_paths(self, queue: str) -> list[Path]:
        return sorted(self.connection.directory.glob(f"*.{queue}"))


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "files"
    polling_interval = None

    @cached_property
    def directory(self) -> Path:
        assert self.client is not None
        assert self.client.transport_options is not None
        return Path(self.client.transport_options["directory"])

    @cached_property
    def notification_fifo(self) -> int:
        with suppress(FileExistsError):
            os.mkfifo(self.directory / FIFO_NAME)
        return os.open(self.directory / FIFO_NAME, os.O_RDWR | os.O_NONBLOCK)

    def drain_events(self, connection: Any, timeout: float | None = None, **kwargs: Any) -> None:
        poller = select.poll()
        poller.register(self.notification_fifo, select.POLLIN)
        with suppress(TimeoutError):
            super().drain_events(connection, timeout=0)
            return
        if poller.poll(1000 * min(timeout or MAX_POLL_TIMEOUT_S, MAX_POLL_TIMEOUT_S)):
            with suppress(BlockingIOError):
                os.read(self.notification_fifo, 65536)
        super().drain_events(connection, timeout=0)

    def close_connection(self, connection: Any) -> None:
        super().close_connection(connection)
        if (descriptor := vars(self).pop("notification_fifo", None)) is not None:
            os.close(descriptor)
