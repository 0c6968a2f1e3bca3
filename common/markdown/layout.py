"""Adapts Markdown that is written for GitHub to Python-Markdown's stricter block syntax."""

import re
from itertools import groupby
from typing import NamedTuple

from markdown.preprocessors import Preprocessor

from common.i18n import gettext as _

from .blocks import LIST_ITEM, TABLE_RULE
from .limits import MAX_NESTING, MAX_TABLE_CELLS, MarkdownLimitError, build_nesting_error

EXCESSIVE_NESTING = re.compile(rf"(?: *+(?:>|[-+*] |\d{{1,9}}\. )){{{MAX_NESTING + 1}}}")
# A heading, a placeholder for a stashed code block, or a horizontal rule.
SINGLE_LINE_BLOCK = re.compile(r" *(#{1,6} .*|\x02wzxhzdk:\d+\x03 *|(?:[*_] *){3,}|(?:- +){2,}- *)")


class OpenListItem(NamedTuple):
    indent: int
    text_column: int
    is_ordered: bool


class GitHubLayoutPreprocessor(Preprocessor):
    """Adds the blank lines and four-space indents that Python-Markdown requires."""

    def run(self, lines: list[str]) -> list[str]:
        _check_structure(lines)
        output = []
        for is_quote, group in groupby(lines, key=lambda line: line.startswith(">")):
            if is_quote:
                quoted_lines = self.run([line[1:].removeprefix(" ") for line in group])
                output += [f"> {line}" for line in "\n".join(quoted_lines).rstrip().split("\n")]
            else:
                output += _normalize_blocks(list(group))
        return output


def _normalize_blocks(lines: list[str]) -> list[str]:
    output = [""]
    open_items: list[OpenListItem] = []
    block_depth = 0
    for line, next_line in zip(lines, [*lines[1:], ""], strict=True):
        if not line.strip():
            output.append("")
            continue
        indent = len(line) - len(line.lstrip(" "))
        is_code = indent >= (open_items[-1].text_column if open_items else 0) + 4
        is_single_line = not is_code and bool(SINGLE_LINE_BLOCK.fullmatch(line))
        # Outside a list, `---` underlines a heading.
        is_single_line |= bool(open_items) and line.startswith("---")
        item = None if is_code or is_single_line else LIST_ITEM.match(line)
        if item and output[-1] and not open_items and item[1] not in (None, "1"):
            item = None  # a sentence that wrapped before a number
        starts_table = "|" in line and bool(TABLE_RULE.fullmatch(next_line))
        starts_block = not output[-1] or is_single_line or (starts_table and not is_code)
        sibling = None
        while (item or starts_block) and open_items and indent < open_items[-1].indent + 2:
            sibling = open_items.pop()
        depth = len(open_items)
        if item:
            continues_list = sibling.is_ordered == bool(item[1]) if sibling else bool(open_items)
            starts_block |= not continues_list or depth < block_depth
            open_items.append(OpenListItem(indent, item.end(), bool(item[1])))
            line = (f"{item[1]}. " if item[1] else "- ") + line[item.end() :]
        elif open_items:
            line = line[min(indent, open_items[-1].text_column) :] if is_code else line.lstrip(" ")
        if len(open_items) > MAX_NESTING:
            raise build_nesting_error()
        if starts_block:
            block_depth = depth
            output += [""] if output[-1] else []
        elif not item:
            depth = block_depth
        output += ["    " * depth + line, *([""] if is_single_line else [])]
    return output[1:]


def _check_structure(lines: list[str]) -> None:
    """Raise MarkdownLimitError if `lines` exceed `MAX_NESTING` or `MAX_TABLE_CELLS`."""
    cell_count = column_count = 0
    for line in lines:
        if EXCESSIVE_NESTING.match(line) and not SINGLE_LINE_BLOCK.fullmatch(line):
            raise build_nesting_error()
        if TABLE_RULE.fullmatch(line.lstrip("> ")):
            column_count = max(column_count, line.strip("| ").count("|") + 1)
        column_count = column_count if line.strip() else 0
        cell_count += column_count  # short rows are padded to the header's width
    if cell_count > MAX_TABLE_CELLS:
        limit = f"{MAX_TABLE_CELLS:,}"
        raise MarkdownLimitError(_("The tables can have at most %(limit)s cells.", limit=limit))
