"""The protocol between evaluator and solution: one JSON array per line, with its type first."""

from __future__ import annotations

import binascii
import json
import os
from typing import Any

MAX_MESSAGE_BYTES = 16 * 1024 * 1024
MAX_TRACEBACK_FRAMES = 50
BYTES_TAG = "\0bytes"

# Types of message to the solution.
CALL, CAPABILITY_RETURNED, CAPABILITY_FAILED = 0, 1, 2
# Types of message to the evaluator.
RETURNED, RAISED, NOT_FOUND, UNENCODABLE, CAPABILITY_CALL = 3, 4, 5, 6, 7

_SDK_DIR = os.path.dirname(os.path.dirname(__file__))
_SCALAR_TYPES = (int, str, float, type(None), bytes, bytearray, memoryview)


class SerializationError(Exception):
    """A value has an unsupported type, or is too large."""


def validate_lossless(value: object) -> None:
    """Raise SerializationError unless `value` would arrive unchanged, as a tuple would not."""
    try:
        _validate_types(value)
    except RecursionError:
        raise SerializationError("the value is nested too deeply, or contains itself") from None


def _validate_types(value: object) -> None:
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise SerializationError("a dict's keys must be strings")
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            if not isinstance(item, _SCALAR_TYPES):
                _validate_types(item)
    elif not isinstance(value, _SCALAR_TYPES):
        raise _build_type_error(value)


def _build_type_error(value: object) -> SerializationError:
    return SerializationError(f"a value of type {type(value).__name__} cannot be sent")


def _pack_bytes(value: object) -> object:
    if not isinstance(value, (bytes, bytearray, memoryview)):
        raise _build_type_error(value)
    return {BYTES_TAG: binascii.b2a_base64(bytes(value), newline=False).decode()}


def _unpack_bytes(fields: dict[str, Any]) -> object:
    return binascii.a2b_base64(fields[BYTES_TAG]) if BYTES_TAG in fields else fields


_ENCODED_BYTES_TAG = json.dumps(BYTES_TAG)
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_pack_bytes).encode
_decode = json.JSONDecoder().raw_decode
_decode_with_bytes = json.JSONDecoder(object_hook=_unpack_bytes).raw_decode


def encode_message(message: list[Any]) -> bytes:
    try:
        line = _encode(message).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise SerializationError(f"the value cannot be encoded: {error}") from None
    if len(line) > MAX_MESSAGE_BYTES:
        raise SerializationError(
            f"the message has {len(line):,} bytes; the limit is {MAX_MESSAGE_BYTES:,}"
        )
    return line + b"\n"


def decode_message(line: bytes) -> Any:
    text = line.decode()
    return (_decode_with_bytes if _ENCODED_BYTES_TAG in text else _decode)(text)[0]


def list_frames(error: BaseException) -> list[tuple[str, int, str]]:
    """Return the path, line number and function of each frame outside the SDKs, innermost first."""
    frames = []
    traceback = error.__traceback__
    while traceback:
        code = traceback.tb_frame.f_code
        if not code.co_filename.startswith((_SDK_DIR, "<frozen")):
            frames.append((code.co_filename, traceback.tb_lineno, code.co_name))
        traceback = traceback.tb_next
    return frames[::-1][:MAX_TRACEBACK_FRAMES]


def get_error_message(error: BaseException) -> str:
    try:
        return str(error).encode(errors="replace").decode()
    except Exception:
        return "(unprintable)"


def format_traceback(error: BaseException, message: str) -> str:
    """Return a traceback without directories or source lines."""
    lines = [
        f'  File "{os.path.basename(path)}", line {line_number}, in {function}'
        for path, line_number, function in list_frames(error)
    ]
    header = "Traceback (most recent call first):"
    return "\n".join([header, *lines, f"{type(error).__name__}: {message}"])
