"""Calls from the solution to the functions that the evaluator has registered."""

from __future__ import annotations

import _thread
from typing import IO, Any

from noj_runtime import wire


class CapabilityNotFoundError(Exception):
    pass


class CapabilityRejectedError(Exception):
    pass


class CapabilityConnectionError(Exception):
    pass


class CapabilityError(Exception):
    """The evaluator's handler raised (`code` is "Exception") or timed out ("CallTimeout")."""

    def __init__(self, message: str, code: str = "Exception", trace: str = "") -> None:
        super().__init__(message)
        self.code, self.trace = code, trace


class EvaluatorChannel:
    """The connection to the evaluator. Between calls, `serve_calls` holds `lock`."""

    lock = _thread.allocate_lock()
    reader: IO[bytes] | None = None
    writer: IO[bytes]

    @classmethod
    def send_and_receive(cls, line: bytes) -> Any:
        """Send `line` and return the next message, or None if the evaluator has disconnected."""
        if cls.reader is None:
            return None
        cls.writer.write(line)
        cls.writer.flush()
        response = cls.reader.readline()
        return wire.decode_message(response) if response else None


def call_capability(name: str, *args: Any) -> Any:
    """Call the evaluator's capability `name` with `args`, and return its value."""
    if not isinstance(name, str) or not name.strip():
        raise CapabilityRejectedError("name must be a string that is not blank")
    try:
        wire.validate_lossless(list(args))
        line = wire.encode_message([wire.CAPABILITY_CALL, name, args])
        with EvaluatorChannel.lock:
            response = EvaluatorChannel.send_and_receive(line)
    except wire.SerializationError as error:
        raise CapabilityRejectedError(str(error)) from None
    except OSError:
        response = None
    if response is None:
        raise CapabilityConnectionError("the evaluator is not connected")
    if response[0] == wire.CAPABILITY_RETURNED:
        return response[1]
    _, code, message, trace = response
    if code == "NotFound":
        raise CapabilityNotFoundError(message)
    if code == "Rejected":
        raise CapabilityRejectedError(message)
    raise CapabilityError(message, code, trace)
