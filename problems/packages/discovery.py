"""Finds a package's `init.yml` by file name, and its tests if no manifest lists them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from common.diagnostics import Diagnostics, PackageError, format_names
from common.i18n import gettext as _

type DataRole = Literal["input", "answer"]

# In both role patterns, group 1 matches only for an input.
ROLE_WORD_PATTERN = re.compile(r"(?<![a-z])(?:(in|inp|inputs?)|out|outputs?|ans|answers?)(?![a-z])")
ROLE_PREFIX_PATTERN = re.compile(r"(?:^|\.)(?:(in)|out)")
NON_DATA_PATTERN = re.compile(
    r"\.(c|cc|cpp|h|py|java|pas|rs|go|js|sh|bat|exe|md|pdf|html|ya?ml|zip)$"
)
NUMBER_PATTERN = re.compile(r"[0-9]+")
# Notepad appends .txt, and users type an extension twice when Explorer hides it.
INIT_YML_PATTERN = re.compile(r"(^|/)init(\.ya?ml){1,2}(\.txt)?$", re.IGNORECASE)
NO_NUMBER = -1


class _PairKey(NamedTuple):
    """Sort key that is parsed from a file name. An input and its answer have the same key."""

    label: str  # only for a name without a number, such as sample.in
    batch_number: int
    case_number: int


def find_init_yml(paths: Iterable[str]) -> str | None:
    """Return the path of the outermost `init.yml`. Several at the same depth are an error."""
    candidates = sorted(
        filter(INIT_YML_PATTERN.search, paths), key=lambda path: (path.count("/"), path)
    )
    outermost = [path for path in candidates if path.count("/") == candidates[0].count("/")]
    if len(outermost) > 1:
        message = _(
            "The upload contains several manifests: %(names)s. Keep only one.",
            names=format_names(outermost),
        )
        raise PackageError.from_message(message)
    return candidates[0] if candidates else None


def detect_data_role(path: str) -> DataRole | None:
    """Classify `path` by its last role word, so `in/1.out` is an answer."""
    path = path.lower()
    if NON_DATA_PATTERN.search(path):
        return None
    matches = list(ROLE_WORD_PATTERN.finditer(path))
    if not matches and NUMBER_PATTERN.search(path):
        matches = list(ROLE_PREFIX_PATTERN.finditer(path))
    if not matches:
        return None
    return "input" if matches[-1][1] else "answer"


def find_test_pairs(paths: Iterable[str], diagnostics: Diagnostics) -> list[tuple[str, str]]:
    """Return the input path and the answer path of each test, in numeric order."""
    paths_by_key: dict[_PairKey, dict[DataRole, list[str]]] = defaultdict(
        lambda: {"input": [], "answer": []}
    )
    for path in sorted(paths):
        if role := detect_data_role(path):
            paths_by_key[_parse_pair_key(path)][role].append(path)

    pairs = []
    for key, paths_by_role in sorted(paths_by_key.items()):
        inputs, answers = paths_by_role["input"], paths_by_role["answer"]
        if len(inputs) == len(answers) == 1:
            pairs.append((inputs[0], answers[0]))
        elif key.case_number != NO_NUMBER or (inputs and answers):
            _add_pairing_errors(inputs, answers, diagnostics)
    return pairs


def parse_batch_number(path: str) -> int | None:
    """Return 2 for `2-7.in`, and None for `7.in`."""
    batch_number = _parse_pair_key(path).batch_number
    return None if batch_number == NO_NUMBER else batch_number


def _parse_pair_key(path: str) -> _PairKey:
    numbers = list(NUMBER_PATTERN.finditer(path))
    if not numbers:
        return _PairKey(ROLE_WORD_PATTERN.sub("*", path.lower()), NO_NUMBER, NO_NUMBER)
    batch_number = NO_NUMBER
    # A number that continues a word, as in p1001_7.in, is part of the problem's name.
    if len(numbers) > 1 and not re.search(r"\w$", path[: numbers[-2].start()][-1:]):
        batch_number = int(numbers[-2][0])
    return _PairKey("", batch_number, int(numbers[-1][0]))


def _add_pairing_errors(inputs: list[str], answers: list[str], diagnostics: Diagnostics) -> None:
    for first_path, *duplicate_paths in filter(None, (inputs, answers)):
        for path in duplicate_paths:
            message = _(
                "The file has the same test number as %(other)s. "
                "Rename one of them, or list both in init.yml.",
                other=first_path,
            )
            diagnostics.add_error(path, "", message)
    if not answers:
        message = _("There is no answer file (.out or .ans) with the same number.")
        diagnostics.add_error(inputs[0], "", message)
    if not inputs:
        message = _("There is no input file (.in) with the same number.")
        diagnostics.add_error(answers[0], "", message)
