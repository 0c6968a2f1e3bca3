"""Calls the solution's functions. The solution can forge any response, so each is validated."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
import time
from types import TracebackType
from typing import Any

from noj_runtime import wire

from . import serialization
from ._channel import SolutionChannel
from ._journal import journal
from .capability import CapabilityServer, check_timeout
from .errors import (
    ConnectionError,
    NotFoundError,
    RejectedError,
    SdkError,
    SolutionTimeoutError,
    SystemError,
)
from .serialization import redact_result_marker

__all__ = [
    "ConnectionError",
    "NotFoundError",
    "RejectedError",
    "SolutionRunner",
    "SolutionTimeoutError",
    "SystemError",
]

MAX_TIMEOUT_MS = 60_000


class SolutionRunner:
    def __init__(self, missing_function_as_zero: bool = True) -> None:
        self._missing_function_as_zero = missing_function_as_zero
        self._timeout_ms = int(os.environ["NOJ_CALL_TIMEOUT_MS"])
        self._capability_server = CapabilityServer(min(self._timeout_ms, MAX_TIMEOUT_MS))
        self._lock = threading.Lock()
        self._channel: SolutionChannel | None = None
        self._closed_reason = ""  # set once no further call is possible
        self._previous_excepthook, sys.excepthook = sys.excepthook, self._record_uncaught_error

    def call(self, fn: str, *args: Any, timeout_ms: int | None = None) -> Any:
        """Call the solution's function `fn` with `args`, and return its value."""
        check_timeout(timeout_ms)
        timeout_ms = min(timeout_ms or self._timeout_ms, MAX_TIMEOUT_MS)
        request = serialization.encode_message(wire.CALL, str(fn), list(args))
        with self._lock:
            if self._closed_reason:
                raise ConnectionError(self._closed_reason)
            journal.record_call(request)
            started_at = time.monotonic()
            solution_value: object = None
            try:
                deadline = started_at + timeout_ms / 1000
                message_type, body, has_strings = self._send_request(request, deadline)
                solution_value = body
                if message_type != wire.RETURNED and isinstance(body, dict):
                    solution_value = list(body.values())  # the SDK chose the keys of an error
                return _unpack_response(message_type, body, has_strings, fn)
            except TimeoutError:
                journal.record_event("timeout")
                self._restart_solution()
                raise SolutionTimeoutError(f"{fn} took more than {timeout_ms} ms") from None
            except (OSError, ValueError, TypeError, LookupError, RecursionError):
                journal.record_event("disconnected")
                self._closed_reason = "the solution's process has crashed or exited"
                raise ConnectionError(self._closed_reason) from None
            finally:
                journal.record_value(solution_value, max(time.monotonic() - started_at, 1e-6))

    def close(self) -> None:
        self._closed_reason = "the runner is closed"
        if self._channel:
            self._channel.close()

    def _send_request(self, line: bytes, deadline: float) -> tuple[int, Any, bool]:
        """Send `line`, and handle capability calls until the solution responds.

        Return the response's type, its body, and whether it contains any string.
        """
        if self._channel is None:
            self._channel = SolutionChannel()
        while True:
            self._channel.send(line, deadline)
            response = self._channel.receive(deadline)
            message_type, *fields = wire.decode_message(response)
            if message_type != wire.CAPABILITY_CALL:
                return message_type, fields[0], b'"' in response
            name, arguments = fields
            journal.record_value(arguments)
            line = self._capability_server.handle_call(str(name), list(arguments), deadline)
            if time.monotonic() >= deadline:
                raise TimeoutError

    def _restart_solution(self) -> None:
        """Restart now instead of at the next call, so that the timed-out call stops using CPU."""
        if self._channel:
            self._channel.close()
        with contextlib.suppress(OSError):  # the next call then raises ConnectionError
            self._channel = SolutionChannel()

    def _record_uncaught_error(
        self, error_type: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        is_missing = isinstance(error, NotFoundError) and error.reason == "not_registered"
        journal.record_event(
            "uncaught",
            scores_zero=is_missing and self._missing_function_as_zero,
            # Raised by the SDK, or while the script was handling one of the SDK's errors.
            from_solution=any(isinstance(cause, SdkError) for cause in (error, error.__context__)),
            function=error.fn if isinstance(error, NotFoundError) else "",
        )
        self._previous_excepthook(error_type, error, traceback)


def _unpack_response(message_type: int, body: Any, has_strings: bool, fn: str) -> Any:
    """Return the call's value, or record and raise its error."""
    if message_type == wire.RETURNED:
        if has_strings and serialization.contains_result_marker(body):
            journal.record_event("value_rejected")
            raise RejectedError(f"the return value of {fn} contains the result marker")
        return body
    if message_type == wire.UNENCODABLE:
        journal.record_event("value_rejected")
        raise RejectedError(f"the return value of {fn} was rejected: {redact_result_marker(body)}")
    if message_type == wire.NOT_FOUND and body is None:
        journal.record_event("function_not_found", function=fn)
        raise NotFoundError(f"the solution has no function named {fn!r}", fn)
    message, trace = redact_result_marker(body["message"]), redact_result_marker(body["trace"])
    error_fields = {"type": str(body["type"])[:100], "line": str(body["line"])[:10]}
    if message_type == wire.NOT_FOUND:
        journal.record_event("load_failed", **error_fields)
        raise NotFoundError(f"the solution failed to load: {message}", fn, "entry_load_failed")
    journal.record_event("exception", **error_fields)
    raise SystemError(message, trace)
