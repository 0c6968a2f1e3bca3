"""Converts other judges' test groups, which depend on each other by name, to numbered subtasks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush

from common.diagnostics import format_names
from common.i18n import gettext as _
from problems.packages.formats.context import ReaderContext
from problems.packages.plan import Subtask, SubtaskScoring, TestCase, TestPlan

FULL_POINTS = 100


@dataclass(frozen=True)
class Group:
    name: str
    cases: Sequence[TestCase]
    points: float
    scoring: SubtaskScoring = SubtaskScoring.MIN
    dependencies: Sequence[str] = ()  # the names of the groups that must pass first


def with_points(cases: Iterable[TestCase], points: float) -> list[TestCase]:
    return [replace(case, points=points) for case in cases]


def build_pass_fail_group(
    name: str, cases: Iterable[TestCase], points: float, dependencies: Sequence[str] = ()
) -> Group:
    return Group(name, with_points(cases, points), points, dependencies=dependencies)


def build_all_or_nothing_groups(cases: Iterable[TestCase]) -> list[Group]:
    return [build_pass_fail_group("", cases, FULL_POINTS)]


def build_sum_group(
    name: str, cases: Sequence[TestCase], dependencies: Sequence[str] = ()
) -> Group:
    return Group(name, cases, sum(case.points for case in cases), SubtaskScoring.SUM, dependencies)


def build_plan(groups: Sequence[Group], context: ReaderContext, manifest_name: str) -> TestPlan:
    """Return a plan that has only tests and subtasks."""
    sorted_groups = [
        group for group in _sort_topologically(groups, context, manifest_name) if group.cases
    ]
    empty_names = [group.name for group in groups if group.points and not group.cases]
    if empty_names and sorted_groups:
        message = _(
            "These groups have points but no tests: %(names)s.", names=format_names(empty_names)
        )
        raise context.build_error(manifest_name, "", message)
    if len(sorted_groups) == 1 and sorted_groups[0].scoring == SubtaskScoring.SUM:
        return TestPlan(tuple(sorted_groups[0].cases))
    number_by_name = {group.name: number for number, group in enumerate(sorted_groups, 1)}
    cases: list[TestCase] = []
    subtasks = []
    for number, group in enumerate(sorted_groups, 1):
        dependencies = sorted(filter(None, set(map(number_by_name.get, group.dependencies))))
        subtasks.append(Subtask(group.points, group.name, group.scoring, tuple(dependencies)))
        cases += [replace(case, subtask=number) for case in group.cases]
    return TestPlan(tuple(cases), tuple(subtasks))


def get_case_numbers(input_names: Iterable[str], plan: TestPlan) -> tuple[int, ...]:
    """Return the 1-based numbers of the tests whose input is in `input_names`."""
    names = set(input_names)
    return tuple(number for number, case in enumerate(plan.cases, 1) if case.input in names)


def _sort_topologically(
    groups: Sequence[Group], context: ReaderContext, manifest_name: str
) -> list[Group]:
    """Keep the order of `groups`, except that each comes after its dependencies."""
    names = {group.name for group in groups}
    unmet_dependencies = [set(group.dependencies) for group in groups]
    dependent_indexes = defaultdict(list)
    for index, dependencies in enumerate(unmet_dependencies):
        for name in sorted(dependencies):
            if name not in names:
                message = _(
                    "Group %(group)s depends on group %(name)s, which does not exist.",
                    group=groups[index].name,
                    name=name,
                )
                raise context.build_error(manifest_name, "", message)
            dependent_indexes[name].append(index)
    ready_indexes = [index for index, unmet in enumerate(unmet_dependencies) if not unmet]
    sorted_groups = []
    while ready_indexes:
        sorted_groups.append(group := groups[heappop(ready_indexes)])
        for index in dependent_indexes.pop(group.name, ()):
            unmet_dependencies[index].remove(group.name)
            if not unmet_dependencies[index]:
                heappush(ready_indexes, index)
    if blocked_names := [groups[i].name for i, unmet in enumerate(unmet_dependencies) if unmet]:
        message = _(
            "These groups have circular dependencies: %(names)s.", names=format_names(blocked_names)
        )
        raise context.build_error(manifest_name, "", message)
    return sorted_groups
