"""Chooses the interpreter of a package's Python solutions."""

from collections.abc import Collection
from dataclasses import replace

from problems.packages.plan import TestPlan

PYPY, CPYTHON = "pypy3", "python3"


def with_available_interpreter(plan: TestPlan, languages: Collection[str]) -> TestPlan:
    """Return `plan` with its PyPy solutions on CPython, unless `languages` has PyPy."""
    if PYPY in languages:
        return plan
    solutions = (
        replace(solution, language=CPYTHON) if solution.language == PYPY else solution
        for solution in plan.solutions
    )
    return replace(plan, solutions=tuple(solutions))
