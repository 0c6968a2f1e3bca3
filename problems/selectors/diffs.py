"""The differences between two versions of a problem."""

import difflib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import islice

from django.utils.text import capfirst
from django.utils.translation import pgettext

from problems.models import ProblemVersion

from .files import get_test_data_names, open_version_files, read_text
from .snapshots import get_field_label

MAX_COMPARED_FILES = 30
MAX_CHANGED_LINES = 3000  # difflib takes quadratic time in the number of lines
MAX_DISPLAYED_LINES = 400
MAX_LINE_CHARS = 500
CONTEXT_LINES = 2
HEADER_LINES = 3  # of a unified diff: ---, +++ and the first @@
LINE_KINDS = {"+": "added", "-": "removed", " ": "unchanged", "@": "gap"}


@dataclass(frozen=True)
class Diff:
    name: str  # a field label or a file name
    status: str  # for a file: added, changed or deleted, in the active language
    lines: list[tuple[str, str]] = field(default_factory=list)  # a LINE_KINDS value and the text


def build_version_diffs(old: ProblemVersion | None, new: ProblemVersion) -> list[Diff]:
    return [*_iter_field_diffs(old, new), *_iter_file_diffs(old, new)]


def get_changed_file_names(old: ProblemVersion | None, new: ProblemVersion) -> set[str]:
    old_entries, new_entries = (
        {(name, file.digest) for name, file in version.files.items()} if version else set()
        for version in (old, new)
    )
    return {name for name, _digest in old_entries ^ new_entries}


def _iter_field_diffs(old: ProblemVersion | None, new: ProblemVersion) -> Iterator[Diff]:
    old_values = old.field_snapshot | {"samples": old.sample_numbers} if old else {"samples": []}
    new_values = new.field_snapshot | {"samples": new.sample_numbers}
    for name, new_value in sorted(new_values.items()):
        if new_value != (old_value := old_values.get(name, "")):
            lines = _build_diff_lines(_format_value(old_value), _format_value(new_value))
            yield Diff(capfirst(get_field_label(name)), "", lines)


def _format_value(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _iter_file_diffs(old: ProblemVersion | None, new: ProblemVersion) -> Iterator[Diff]:
    """Yield test data last, so that `MAX_COMPARED_FILES` covers the source files."""
    data_names = get_test_data_names(new)
    names = sorted(get_changed_file_names(old, new), key=lambda name: (name in data_names, name))
    with ExitStack() as stack:
        old_files = stack.enter_context(open_version_files(old)) if old else {}
        new_files = stack.enter_context(open_version_files(new))
        for index, name in enumerate(names):
            if name not in new_files:
                yield Diff(name, pgettext("file", "deleted"))
                continue
            status = pgettext("file", "changed") if name in old_files else pgettext("file", "added")
            lines = []
            if index < MAX_COMPARED_FILES:
                old_text = read_text(old_files[name]) if name in old_files else ""
                new_text = read_text(new_files[name])
                if old_text is not None and new_text is not None:
                    lines = _build_diff_lines(old_text, new_text)
            yield Diff(name, status, lines)


def _build_diff_lines(old_text: str, new_text: str) -> list[tuple[str, str]]:
    old_lines, new_lines = old_text.splitlines(), new_text.splitlines()
    # Trim the common prefix and suffix, so that they do not count toward MAX_CHANGED_LINES.
    start = max(0, _count_common_prefix(old_lines, new_lines) - CONTEXT_LINES)
    old_lines, new_lines = old_lines[start:], new_lines[start:]
    suffix_length = _count_common_prefix(old_lines[::-1], new_lines[::-1]) - 2 * CONTEXT_LINES
    if suffix_length > 0:
        old_lines, new_lines = old_lines[:-suffix_length], new_lines[:-suffix_length]
    diff = difflib.unified_diff(
        old_lines[:MAX_CHANGED_LINES], new_lines[:MAX_CHANGED_LINES], n=CONTEXT_LINES
    )
    lines = [
        (LINE_KINDS[line[0]], line[1:MAX_LINE_CHARS])
        for line in islice(diff, HEADER_LINES, HEADER_LINES + MAX_DISPLAYED_LINES + 1)
    ]
    if len(lines) > MAX_DISPLAYED_LINES or max(len(old_lines), len(new_lines)) > MAX_CHANGED_LINES:
        lines[MAX_DISPLAYED_LINES:] = [("gap", "")]
    return [(kind, "…" if kind == "gap" else text) for kind, text in lines]


def _count_common_prefix(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    mismatches = (index for index, (left, right) in pairs if left != right)
    return next(mismatches, min(len(first), len(second)))
