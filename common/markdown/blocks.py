"""Decides whether a formula's delimiters lie in different table cells, list items or headings."""

import re
from bisect import bisect_right
from itertools import accumulate

LIST_ITEM = re.compile(r" *(?:[-+*]|(\d{1,9})[.)]) +(?=\S)")
TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ :|-]+")
HEADING = re.compile(r" {0,3}#{1,6} ")
CELL_SEPARATOR = re.compile(r"(?<!\\)\|")
LATEX_COMMAND = re.compile(r"\\[A-Za-z]")


class BlockIndex:
    def __init__(self, lines: list[str]) -> None:
        self._offsets = list(accumulate((len(line) + 1 for line in lines), initial=0))
        self._lines = [line.lstrip("> ") for line in lines]
        self._extra_separator_counts = _count_extra_separators(self._lines)

    def is_across_blocks(self, formula: re.Match[str]) -> bool:
        """Return whether `formula`, a match in the newline-joined lines, spans several blocks."""
        first, last = (bisect_right(self._offsets, offset) - 1 for offset in formula.span())
        has_command = bool(LATEX_COMMAND.search(formula[0]))
        if (extra_count := self._extra_separator_counts.get(first)) is not None:
            # `$|S|$` is a formula if its row has enough cells without counting the formula's `|`.
            bar_count = len(CELL_SEPARATOR.findall(formula[0]))
            return first != last or (bar_count > max(0, extra_count) and not has_command)
        if first == last or has_command or "block" in str(formula.lastgroup):
            return False
        lines = self._lines[first : last + 1]
        is_in_two_items = LIST_ITEM.match(lines[0]) and any(map(LIST_ITEM.match, lines[1:]))
        return bool(is_in_two_items) or any(map(HEADING.match, lines))


def _count_extra_separators(lines: list[str]) -> dict[int, int]:
    """Map the index of each table row to its number of separators beyond the table's own."""
    counts: dict[int, int] = {}
    expected_count = None
    for index, (line, next_line) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if "|" not in line:
            expected_count = None
        elif expected_count is None and TABLE_RULE.fullmatch(next_line):
            expected_count = _count_separators(next_line)
        if expected_count is not None:
            counts[index] = _count_separators(line) - expected_count
    return counts


def _count_separators(row: str) -> int:
    return len(CELL_SEPARATOR.findall(row.strip().removeprefix("|").removesuffix("|")))
