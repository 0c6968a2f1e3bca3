"""Converts large or binary data to short text that a database can store."""

from pathlib import Path

EXCERPT_BYTES = 4096


def make_excerpt(content: Path | bytes, max_bytes: int = EXCERPT_BYTES) -> str:
    if isinstance(content, Path):
        with content.open("rb") as file:
            content = file.read(max_bytes + 1)
    # PostgreSQL cannot store NUL.
    text = content[:max_bytes].decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
    return f"{text}\n…" if len(content) > max_bytes else text
