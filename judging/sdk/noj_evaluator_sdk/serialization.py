"""Validates the values that pass between the evaluator and the solution."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from noj_runtime import wire

from .errors import RejectedError
from .result import MARKER

MAX_MESSAGE_BYTES = wire.MAX_MESSAGE_BYTES
_MARKER_PATTERN = re.compile(MARKER, re.IGNORECASE)


def encode_message(message_type: int, *values: Any) -> bytes:
    message = [message_type, *values]
    try:
        wire.validate_lossless(message)
        return wire.encode_message(message)
    except wire.SerializationError as error:
        raise RejectedError(str(error)) from None


def contains_result_marker(value: object) -> bool:
    """Return whether the strings in `value` contain the result marker.

    The marker may be split across items, which a script may print consecutively.
    """
    return bool(_MARKER_PATTERN.search("".join(_iter_strings(value))))


def redact_result_marker(text: object) -> str:
    return _MARKER_PATTERN.sub("[result marker]", str(text))


def _iter_strings(value: object) -> Iterator[str]:
    stack = [value]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, bytes):
            yield item.decode("latin-1")
        elif isinstance(item, list):
            stack += reversed(item)
        elif isinstance(item, dict):
            stack += [list(item.values()), list(item)]
