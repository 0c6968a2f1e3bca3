"""Detects and replaces the characters that PostgreSQL rejects. Does not import Django."""

import re

# NUL, and lone surrogates, which UTF-8 cannot encode. JSON can contain both as escapes.
UNSTORABLE_CHARACTER = re.compile("[\0\ud800-\udfff]")


def is_storable_text(text: str) -> bool:
    return UNSTORABLE_CHARACTER.search(text) is None


def sanitize_text(text: str, replacement: str = "\N{REPLACEMENT CHARACTER}") -> str:
    """Replace each NUL and lone surrogate in `text` with `replacement`."""
    return UNSTORABLE_CHARACTER.sub(replacement, text)
