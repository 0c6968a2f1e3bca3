"""Capabilities: functions that the evaluator registers for the solution to call."""

from __future__ import annotations

import queue
import re
import threading
import time
from collections.abc import Callable
from typing import Any

from noj_runtime import wire

from . import serialization
from .errors import RejectedError

MAX_MESSAGE_CHARS = 1024
_DIRECTORY_PATTERN = re.compile(r"(?<![\w:/])/(?:[\w.-]+/)+")

_handlers: dict[str, tuple[Callable[..., Any], int | None]] = {}


def check_timeout(timeout_ms: object) -> None:
    if timeout_ms is not None and (type(timeout_ms) is not int or timeout_ms <= 0):
        raise ValueError("timeout_ms must be a positive int, or None")


def register_capability(
    name: str, handler: Callable[..., Any], timeout_ms: int | None = None
) -> None:
    """Register `handler` as the capability `name`, replacing any earlier handler."""
    if not isinstance(name, str) or not name.strip() or not callable(handler):
        raise TypeError("name must be a string that is not blank, and handler must be callable")
    check_timeout(timeout_ms)
    _handlers[name] = handler, timeout_ms


class CapabilityServer:
    """Runs handlers one at a time, on one background thread."""

    def __init__(self, default_timeout_ms: int) -> None:
        self._default_timeout_ms = default_timeout_ms
        self._tasks: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None

    def handle_call(self, name: str, arguments: list[Any], call_deadline: float) -> bytes:
        """Return the encoded response. `call_deadline` is that of the enclosing `runner.call`."""
        if name not in _handlers:
            return _encode_error("NotFound", f"there is no capability named {name[:100]!r}")
        if serialization.contains_result_marker(arguments):
            return _encode_error("Rejected", "the arguments contain the result marker")
        handler, timeout_ms = _handlers[name]
        timeout_ms = timeout_ms or self._default_timeout_ms
        deadline = min(time.monotonic() + timeout_ms / 1000, call_deadline)
        responses: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def run_task() -> None:
            if time.monotonic() < deadline:  # it may have expired behind a slow handler
                responses.put(_run_handler(handler, arguments))

        if self._thread is None:
            self._thread = threading.Thread(
                target=self._run_tasks, name="capabilities", daemon=True
            )
            self._thread.start()
        self._tasks.put(run_task)
        try:
            return responses.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            return _encode_error("CallTimeout", f"the capability took more than {timeout_ms} ms")

    def _run_tasks(self) -> None:
        while True:
            self._tasks.get()()


def _run_handler(handler: Callable[..., Any], arguments: list[Any]) -> bytes:
    try:
        value = handler(*arguments)
    except BaseException as error:
        message = _DIRECTORY_PATTERN.sub("", wire.get_error_message(error)[:MAX_MESSAGE_CHARS])
        return _encode_error("Exception", message, wire.format_traceback(error, message))
    try:
        return serialization.encode_message(wire.CAPABILITY_RETURNED, value)
    except RejectedError as error:
        return _encode_error("Rejected", str(error))


def _encode_error(code: str, message: str, trace: str = "") -> bytes:
    return wire.encode_message([wire.CAPABILITY_FAILED, code, message, trace])
