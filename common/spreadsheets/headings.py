"""Normalizes headings and keywords, so that case, spacing and punctuation do not matter."""

import re
import unicodedata

MAX_TITLE_ROWS = 30  # the number of rows that are searched for the header row


def build_spelling_map(**spellings_by_name: str) -> dict[str, str]:
    """Map each of the space-separated spellings to the name of its keyword argument."""
    return {
        spelling: name
        for name, spellings in spellings_by_name.items()
        for spelling in spellings.split()
    }


def normalize_text(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def normalize_word(text: str) -> str:
    return re.sub(r"[\W_]", "", normalize_text(text))


def normalize_heading(heading: str) -> str:
    """Normalize `heading` for comparison, and drop a trailing remark in parentheses."""
    return normalize_word(re.sub(r"\([^()]*\)$", "", normalize_text(heading[:100])))
