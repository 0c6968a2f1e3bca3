"""Suggests a file for a misspelled name. The total time is linear in the number of files."""

import re
from bisect import bisect
from collections.abc import Iterable
from difflib import get_close_matches

from problems.packages.discovery import detect_data_role

NEIGHBOR_COUNT = 10  # candidates on each side of a name's position in sorted order
MAX_FUZZY_SEARCHES = 30  # `difflib` is slow, and more suggestions would not be read
MAX_COMPARED_CHARS = 100


class NameSuggester:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = sorted(names)
        self._name_by_key = {_build_match_key(name): name for name in reversed(self._names)}
        self._remaining_searches = MAX_FUZZY_SEARCHES

    def find_closest(self, name: str) -> str | None:
        return self._name_by_key.get(_build_match_key(name)) or self._find_fuzzy_match(name)

    def _find_fuzzy_match(self, name: str) -> str | None:
        if not self._remaining_searches:
            return None
        self._remaining_searches -= 1
        index = bisect(self._names, name)
        neighbors = self._names[max(0, index - NEIGHBOR_COUNT) : index + NEIGHBOR_COUNT]
        name_by_suffix = {neighbor[-MAX_COMPARED_CHARS:]: neighbor for neighbor in neighbors}
        matches = get_close_matches(name[-MAX_COMPARED_CHARS:], name_by_suffix, n=1, cutoff=0.5)
        return name_by_suffix[matches[0]] if matches else None


def _build_match_key(name: str) -> tuple[object, ...]:
    """Return a key that ignores the directory, letter case, leading zeros and extension."""
    base_name = name.rpartition("/")[2].lower()
    numbers = [int(digits) for digits in re.findall(r"[0-9]+", base_name)]
    return detect_data_role(name), tuple(numbers) or base_name.partition(".")[0]
