"""Bounds the memory of parsing untrusted JSON: a three-byte `{},` becomes 72 bytes of objects."""

import json
import re
from itertools import islice
from typing import Any

# Allows an answer sheet of 2,000 questions with 26 options each.
DEFAULT_MAX_VALUES = 60_000
# Skips strings and scalars, up to the next character that starts an array or object member.
# Both closing parts are optional so that a match never fails, which keeps the scan linear.
NEXT_MEMBER = re.compile(r'(?:[^",\[{]++|"(?:[^"\\]++|\\.)*+"?)*+[,\[{]?', re.DOTALL)


class JsonTooLargeError(ValueError):
    def __init__(self, max_values: int) -> None:
        super().__init__(f"JSON has more than {max_values:,} values")
        self.max_values = max_values


def load_json(document: str | bytes, max_values: int = DEFAULT_MAX_VALUES) -> Any:
    """Like `json.loads`, but raise `JsonTooLargeError` before building over `max_values` values."""
    if isinstance(document, bytes):
        document = document.decode(json.detect_encoding(document), "surrogatepass")
    check_value_count(document, max_values)
    return json.loads(document)


def check_value_count(document: str, max_values: int = DEFAULT_MAX_VALUES) -> None:
    """Raise `JsonTooLargeError` if `document` has more than `max_values` values.

    An empty array or object counts as two values.
    """
    # There is one match for each value, and an empty one at the end.
    if next(islice(NEXT_MEMBER.finditer(document), max_values + 1, None), None):
        raise JsonTooLargeError(max_values)
