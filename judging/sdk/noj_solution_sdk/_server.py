"""Loads the solution's entry point and handles the evaluator's calls, in the solution process."""

from __future__ import annotations

import importlib.util
import os
import sys
import types
from typing import Any

from noj_runtime import wire

from ._capabilities import EvaluatorChannel
from ._registry import get_registry

MODULE_NAME = "user_solution"
MAX_ERROR_MESSAGE_CHARS = 4096


def serve_calls(channel_fd: int, entry_point: str) -> None:
    EvaluatorChannel.reader = open(channel_fd, "rb")  # noqa: SIM115 - it stays open
    EvaluatorChannel.writer = open(channel_fd, "wb")  # noqa: SIM115 - it stays open
    solution = None
    EvaluatorChannel.lock.acquire()
    request = EvaluatorChannel.send_and_receive(b"")
    while request:
        EvaluatorChannel.lock.release()
        # Load during the first call, because top-level code may call capabilities.
        solution = solution or SolutionModule(entry_point)
        response = solution.handle_call(*request[1:])
        EvaluatorChannel.lock.acquire()
        request = EvaluatorChannel.send_and_receive(response)


class SolutionModule:
    def __init__(self, entry_point: str) -> None:
        self._entry_point = entry_point
        self._load_error = None
        self._pid = os.getpid()
        sys.argv[:], sys.path[0] = [entry_point], os.path.dirname(entry_point)
        sys.dont_write_bytecode = True
        spec = importlib.util.spec_from_file_location(MODULE_NAME, entry_point)
        assert spec is not None
        assert spec.loader is not None
        self._module = sys.modules[MODULE_NAME] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(self._module)
        except BaseException as error:
            self._load_error = self._serialize_error(error)

    def handle_call(self, name: str, arguments: list[Any]) -> bytes:
        if self._load_error:
            return wire.encode_message([wire.NOT_FOUND, self._load_error])
        function = get_registry().get(name) or self._find_top_level_function(name)
        if function is None:
            return wire.encode_message([wire.NOT_FOUND, None])
        try:
            value = function(*arguments)
        except BaseException as error:
            return wire.encode_message([wire.RAISED, self._serialize_error(error)])
        try:
            return wire.encode_message([wire.RETURNED, value])
        except wire.SerializationError as error:
            return wire.encode_message([wire.UNENCODABLE, str(error)])

    def _find_top_level_function(self, name: str) -> Any:
        """Return None unless the solution itself defines the function `name`."""
        value = vars(self._module).get(name)
        function = value
        if not isinstance(value, types.FunctionType):  # `functools.cache` returns an object
            function = getattr(value, "__wrapped__", None)
        is_own = isinstance(function, types.FunctionType) and function.__module__ == MODULE_NAME
        return value if is_own else None

    def _serialize_error(self, error: BaseException) -> dict[str, Any]:
        if os.getpid() != self._pid:  # a process that the solution forked must not respond
            os._exit(1)
        message = wire.get_error_message(error)[:MAX_ERROR_MESSAGE_CHARS]
        frames = wire.list_frames(error)
        line_numbers = (number for path, number, _ in frames if path == self._entry_point)
        builtin_type = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
        return {
            "message": message,
            "trace": wire.format_traceback(error, message),
            "type": builtin_type.__name__,
            "line": next(line_numbers, 0),
        }
