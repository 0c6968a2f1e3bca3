"""Finds the result payload in an evaluator script's standard output.

A script may also print the solution's values, transformed in ways that no filter can anticipate. So
each run replaces RESULT_MARKER, in the script's source and in the SDK, with a secret marker.
"""

import io
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from common.text import sanitize_text
from judging.engine.results import FULL_SCORE

RESULT_MARKER = "---RESULT---"
MAX_LINES_AFTER_MARKER = 8
MAX_PAYLOAD_BYTES = 16 * 1024 * 1024
MAX_MARKERS = 1000  # counted from the end
MAX_DEPTH = 20


class MalformedPayloadError(Exception):
    pass


@dataclass(frozen=True)
class ResultPayload:
    score: int
    status: str | None
    details: dict[str, Any]


def find_payload(stdout: bytes, marker: str) -> ResultPayload | None:
    """Return the last payload that follows `marker`."""
    fields = next(_iter_candidates(stdout, marker.encode()), None)
    if fields is None:
        return None
    score, status, details = fields["score"], fields.get("status"), fields.get("details")
    if type(score) not in (int, float) or not 0 <= score <= FULL_SCORE or score % 1:
        score_text = json.dumps(score)[:50]
        raise MalformedPayloadError(
            f"The score {score_text} is not an integer from 0 to {FULL_SCORE}."
        )
    details = _sanitize_json(details, MAX_DEPTH) if isinstance(details, dict) else {}
    return ResultPayload(int(score), None if status is None else str(status), details)


def _iter_candidates(stdout: bytes, marker: bytes) -> Iterator[dict[str, Any]]:
    sections = (
        re.split(rb"(?m)^[ \t\r\f\v]*%b[ \t\r\f\v]*$" % marker, stdout) if marker in stdout else []
    )
    for section in reversed(sections[1:][-MAX_MARKERS:]):
        for line in islice(filter(bytes.strip, io.BytesIO(section)), MAX_LINES_AFTER_MARKER):
            if len(line) > MAX_PAYLOAD_BYTES:
                raise MalformedPayloadError("The result is larger than 16 MB.")
            try:
                fields = json.loads(line.decode(errors="replace"))
            except (ValueError, RecursionError):
                continue
            if isinstance(fields, dict) and "score" in fields:
                yield fields
                break


def _sanitize_json(value: Any, max_depth: int) -> Any:
    """Replace NaN, NUL, lone surrogates and deep nesting, which a database may reject."""
    if isinstance(value, str):
        return sanitize_text(value.replace("\0", ""), "?")
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, list | dict) and not max_depth:
        return "…"
    if isinstance(value, list):
        return [_sanitize_json(item, max_depth - 1) for item in value]
    if isinstance(value, dict):
        return {
            _sanitize_json(key, 0): _sanitize_json(item, max_depth - 1)
            for key, item in value.items()
        }
    return value
