"""A bundle's reference solutions in submissions/, and their expected scores in expect.json."""

import operator
import re
from dataclasses import dataclass
from typing import IO, Any

from common.bounded_json import load_json
from common.diagnostics import PackageError
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.bundles.artifact import ENTRY_POINT_NAME
from problems.packages.file_trees import write_zip
from problems.packages.files import PackageFiles, get_files_under, read_text

SOLUTIONS_DIRECTORY = "submissions/"
EXPECTATIONS_NAME = "expect.json"
EXPECTATION_PATTERN = re.compile(r"\s*(==?|[<>]=?)?\s*(\d+(?:\.\d+)?)\s*")
OPERATOR_BY_SYMBOL = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class BundleSolution:
    name: str
    expectation: str  # such as ">=60"
    files: PackageFiles  # by their paths in an artifact

    def read_code(self) -> str:
        if ENTRY_POINT_NAME not in self.files:
            message = _("The solution has no submission.py.")
            raise PackageError.from_message(message, file=SOLUTIONS_DIRECTORY + self.name)
        return read_text(self.files[ENTRY_POINT_NAME])

    def write_artifact(self, destination: IO[bytes]) -> None:
        """Write the solution, which is a zip, a directory or one Python file, as a zip."""
        if self.name.endswith(".zip") and ENTRY_POINT_NAME in self.files:
            destination.writelines(self.files[ENTRY_POINT_NAME].iter_chunks())
        else:
            write_zip({name: file.iter_chunks() for name, file in self.files.items()}, destination)


def matches_expectation(expectation: str, score: float) -> bool:
    match = EXPECTATION_PATTERN.fullmatch(expectation)
    return bool(match and OPERATOR_BY_SYMBOL.get(match[1], operator.eq)(score, float(match[2])))


def read_bundle_solutions(files: PackageFiles) -> list[BundleSolution]:
    """Return an empty list if the bundle has no expect.json."""
    candidates = (SOLUTIONS_DIRECTORY + EXPECTATIONS_NAME, EXPECTATIONS_NAME)
    if (path := next(filter(files.__contains__, candidates), None)) is None:
        return []
    try:
        expectations = dict(load_json(files[path].read(limits.MAX_MANIFEST_BYTES)))
    except (ValueError, TypeError, RecursionError) as error:
        message = _("The file must contain a JSON object: %(reason)s", reason=error)
        raise PackageError.from_message(message, file=path) from error
    solution_files = get_files_under(files, SOLUTIONS_DIRECTORY)
    names = {name.partition("/")[0] for name in solution_files if name[:1] not in "._"}
    _validate_expectations(expectations, names - {EXPECTATIONS_NAME}, path)
    return [
        BundleSolution(
            name,
            str(expectations[name]),
            {ENTRY_POINT_NAME: solution_files[name]}
            if name in solution_files
            else get_files_under(solution_files, f"{name}/"),
        )
        for name in sorted(expectations)
    ]


def _validate_expectations(expectations: dict[Any, Any], names: set[str], path: str) -> None:
    if mismatched_names := names ^ expectations.keys():
        message = _(
            "The keys must match the solutions in submissions/, but these differ: %(names)s.",
            names=", ".join(sorted(map(str, mismatched_names))),
        )
        raise PackageError.from_message(message, file=path)
    if not 1 <= len(names) <= limits.MAX_SOLUTIONS:
        message = _(
            "The number of solutions must be from 1 to %(limit)s, not %(count)s.",
            limit=limits.MAX_SOLUTIONS,
            count=len(names),
        )
        raise PackageError.from_message(message, file=path)
    for name, expectation in expectations.items():
        if not EXPECTATION_PATTERN.fullmatch(str(expectation)):
            message = _(
                'The expected score must be like "=100", ">=60" or "<50", not %(value)s.',
                value=repr(expectation),
            )
            raise PackageError.from_message(message, file=path, field=name)
