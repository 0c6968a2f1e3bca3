"""Detects text from the solution in the evaluator's report.

A solution receives hidden inputs, so any of its text that the evaluator repeats may leak one. The
detection is heuristic, and reports a leak if it has too little information or time to decide.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from judging.evaluation.journal import Journal

MIN_SUBSTRING_CHARS = 8  # a common substring of this length is a leak
PREFIX_CHARS = 4  # a value's prefix of this length is a leak too, as when a script truncates it
MIN_SHORT_NUMBER_COUNT = 3  # most messages contain fewer matching numbers by chance
MAX_SEARCH_BYTES = 4 * 10**9  # after this much substring search, all text counts as a leak
ESCAPE = re.compile(r"\\+(?:u([0-9a-f]{4})|x([0-9a-f]{2})|[nrt])")
DELETE_PUNCTUATION = dict.fromkeys(map(ord, " \t\r\n'\"\\,:[](){}"))
LITERAL = re.compile(r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|(\d[\d.]*)""")
WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+")


def _unescape_text(text: str) -> str:
    """Decode escape sequences, fold case and collapse whitespace."""

    def decode_escape(match: re.Match[str]) -> str:
        return chr(int(code, 16)) if (code := match[1] or match[2]) else " "

    text = ESCAPE.sub(decode_escape, text.casefold())
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogates
    return " ".join(text.casefold().split())


def canonicalize_text(text: str) -> str:
    """Return a form that is the same for a value's str, repr and JSON."""
    return _unescape_text(text).translate(DELETE_PUNCTUATION)


def _get_substrings(text: str, length: int) -> set[str]:
    return {text[start : start + length] for start in range(len(text) - length + 1)}


class LeakDetector:
    def __init__(self, journal: Journal, *, is_solved: bool = False) -> None:
        self._solution_values = dict.fromkeys(
            text for text in journal.solution_values if text not in ("None", "True", "False")
        )
        self._is_journal_incomplete = journal.find_event("overflow") is not None
        # If solved, the solution's values are the correct answers, so they cannot encode a hidden
        # input.
        self._is_solved = is_solved
        self._remaining_search_bytes = MAX_SEARCH_BYTES

    def may_contain(self, word: str) -> bool:
        """Return whether the solution may have sent `word`."""
        return self._is_journal_incomplete or word in self._canonical_corpus

    def has_leak(self, value: object) -> bool:
        if self._is_journal_incomplete:
            return True
        texts = list(_iter_strings(value)) if self._solution_values else []
        return any(map(self._has_substring_leak, texts)) or self._has_fragment_leak(" ".join(texts))

    def _has_substring_leak(self, text: str) -> bool:
        canonical, unescaped = canonicalize_text(text), _unescape_text(text)
        self._remaining_search_bytes -= len(unescaped) * len(self._unescaped_corpus)
        return (
            self._remaining_search_bytes < 0
            or _has_common_substring(canonical, self._canonical_corpus)
            or _has_common_substring(unescaped, self._unescaped_corpus)
            or not self._prefixes.isdisjoint(_get_substrings(canonical, PREFIX_CHARS))
        )

    def _has_fragment_leak(self, text: str) -> bool:
        """Return whether `text` repeats enough of the solution's short values to be a leak.

        If a script lists every return value, the solution can leak one character per call.
        """
        if self._is_solved or not text:
            return False
        words, short_values = WORD.findall(_unescape_text(text)), self._short_values
        numbers = [word for word in words if word in short_values and word[0].isdigit()]
        canonical = canonicalize_text(text)
        fragments = {
            fragment
            for length in range(1, PREFIX_CHARS)
            for fragment in _get_substrings(canonical, length)
        }
        return (
            len(numbers) >= MIN_SHORT_NUMBER_COUNT
            or any(word in short_values and not word[0].isdigit() for word in words)
            or any(not WORD.fullmatch(fragment) for fragment in fragments & short_values)
        )

    @cached_property
    def _unescaped_corpus(self) -> str:
        return _unescape_text("\n".join(self._solution_values))

    @cached_property
    def _canonical_corpus(self) -> str:
        return self._unescaped_corpus.translate(DELETE_PUNCTUATION)

    @cached_property
    def _short_values(self) -> set[str]:
        return {prefix for prefix in self._prefixes if len(prefix) < PREFIX_CHARS}

    @cached_property
    def _prefixes(self) -> set[str]:
        """The prefix of each value, and of each string and number literal in it."""
        values = self._solution_values
        literals = {"".join(groups)[:80] for text in values for groups in LITERAL.findall(text)}
        whole_values = {text[:80] for text in values}
        return {canonicalize_text(text)[:PREFIX_CHARS] for text in literals | whole_values} - {""}


def _has_common_substring(text: str, corpus: str) -> bool:
    return any(substring in corpus for substring in _get_substrings(text, MIN_SUBSTRING_CHARS))


def _iter_strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for item in (*value, *value.values()):
            yield from _iter_strings(item)
    elif isinstance(value, list):
        yield " ".join(text for item in value for text in _iter_strings(item))
    elif value is not None and not isinstance(value, bool):
        yield str(value)
