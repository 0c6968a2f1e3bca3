"""Finds the headers and modules that jury programs use, since manifests rarely list them."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from problems.packages import limits
from problems.packages.files import PackageFiles
from problems.packages.plan import JuryProgram, TestPlan

C_LANGUAGES = ("c", "cpp")
IMPORT_PATTERN = re.compile(
    rb"^[ \t]*(?:from|import)[ \t]+([\w.]{1,200})(?: import (\w+))?", re.MULTILINE
)
INCLUDE_PATTERN = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([\w./+-]+)[">]', re.MULTILINE)


def add_dependencies(plan: TestPlan, files: PackageFiles) -> TestPlan:
    """Return `plan` with each program's dependencies among `files`, such as its own testlib.h."""
    cache: dict[tuple[str, ...], tuple[str, ...]] = {}

    def complete_program(program: JuryProgram) -> JuryProgram:
        if program.files not in cache:
            cache[program.files] = _resolve_dependencies(program.files, program.language, files)
        return replace(program, files=cache[program.files])

    checker = plan.checker
    return replace(
        plan,
        cases=tuple(
            replace(case, checker=complete_program(case.checker))
            if isinstance(case.checker, JuryProgram)
            else case
            for case in plan.cases
        ),
        checker=complete_program(checker) if isinstance(checker, JuryProgram) else checker,
        interactor=plan.interactor and complete_program(plan.interactor),
        validators=tuple(map(complete_program, plan.validators)),
        signature=plan.signature
        and replace(
            plan.signature,
            entry_needs=_resolve_dependencies((plan.signature.entry,), "cpp", files)[1:],
            header_needs=_resolve_dependencies((plan.signature.header,), "cpp", files)[1:],
        ),
    )


def _resolve_dependencies(
    source_paths: tuple[str, ...], language: str, files: PackageFiles
) -> tuple[str, ...]:
    """Return `source_paths` followed by their transitive dependencies."""
    paths = list(source_paths)
    for path in paths:  # breadth-first: the loop also visits the paths that it appends
        if files[path].size > limits.MAX_SOURCE_BYTES or len(paths) > limits.MAX_PROGRAM_FILES:
            continue
        search_path = dict.fromkeys([*map(posixpath.dirname, (path, *source_paths)), ""])
        for reference in _iter_references(b"".join(files[path].iter_chunks()), language):
            candidates = (
                posixpath.normpath(posixpath.join(directory, reference))
                for directory in search_path
            )
            dependency = next(filter(files.__contains__, candidates), None)
            if dependency and dependency not in paths and not dependency.endswith((".c", ".cpp")):
                paths.append(dependency)
    return tuple(paths)


def _iter_references(source: bytes, language: str) -> Iterator[str]:
    """Yield the relative paths that the `#include` or `import` statements can refer to."""
    if language in C_LANGUAGES:
        yield from map(bytes.decode, INCLUDE_PATTERN.findall(source))
        return
    for module, member in IMPORT_PATTERN.findall(source):
        parts = b".".join([module, member]).decode().strip(".").split(".")
        for length in range(1, len(parts) + 1):
            yield from ("/".join(parts[:length]) + suffix for suffix in (".py", "/__init__.py"))
