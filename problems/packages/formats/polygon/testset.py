"""Reads a Polygon package's tests, groups and limits."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Annotated, Literal
from xml.etree.ElementTree import Element

from pydantic import Field

from common.diagnostics import format_names
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.files import normalize_path
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import (
    Group,
    build_all_or_nothing_groups,
    build_plan,
    build_sum_group,
)
from problems.packages.formats.safe_xml import get_element_values
from problems.packages.formats.schema import ManifestModel, Points, PositiveNumber, parse_model
from problems.packages.plan import JuryProgram, TestCase, TestPlan
from problems.packages.safe_yaml import ShortText

PathPattern = Annotated[str, Field(max_length=200, pattern=r"^[^%]*%(0\d)?d[^%]*$")]


class TestsetOptions(ManifestModel):
    time_limit_ms: PositiveNumber = Field(alias="time-limit")
    memory_limit_bytes: PositiveNumber = Field(alias="memory-limit")
    test_count: int = Field(alias="test-count", ge=0, le=limits.MAX_CASES)
    input_pattern: PathPattern = Field("tests/%02d", alias="input-path-pattern")
    answer_pattern: PathPattern = Field("tests/%02d.a", alias="answer-path-pattern")


class TestAttributes(ManifestModel):
    sample: bool = False
    points: Points = 0
    group: ShortText = ""


class GroupAttributes(ManifestModel):
    name: ShortText
    points: Points | None = None
    policy: Literal["complete-group", "each-test"] = Field("each-test", alias="points-policy")


@dataclass(frozen=True)
class Testset:
    plan: TestPlan
    samples: list[TestCase]
    time_limit_ms: float
    memory_limit_bytes: float


def read_testset(
    judging: Element, group_checker: JuryProgram | None, context: ReaderContext, manifest_name: str
) -> Testset:
    """Pass the checker as `group_checker` if it needs each test's group as an argument."""
    testsets = {element.get("name", ""): element for element in judging.iterfind("testset")}
    if (element := testsets.pop("tests", None)) is None:
        message = _('There is no testset named "tests".')
        raise context.build_error(manifest_name, "judging", message)
    if testsets:
        message = _(
            'Only the testset "tests" is imported, not %(names)s.',
            names=format_names(list(testsets)),
        )
        context.add_warning(manifest_name, message)
    values = get_element_values(element)
    options = parse_model(TestsetOptions, values, context, manifest_name, "testset")
    tests = _read_tests(element, options.test_count, context, manifest_name)
    cases = [
        _build_case(options, number, test, group_checker) for number, test in enumerate(tests, 1)
    ]
    paths = (path for case in cases for path in (case.input, case.answer))
    if missing_paths := [path for path in paths if path not in context.files]:
        message = _(
            'These files are missing, as in a Polygon "standard" package: %(names)s. '
            "Download the full package, for Linux or Windows.",
            names=format_names(missing_paths),
        )
        raise context.build_error("", "", message)
    groups = _read_groups(element, tests, cases, context, manifest_name)
    if not any(group.points for group in groups):
        groups = build_all_or_nothing_groups(cases)
    samples = [case for case, test in zip(cases, tests, strict=True) if test.sample]
    plan = build_plan(groups, context, manifest_name)
    return Testset(plan, samples, options.time_limit_ms, options.memory_limit_bytes)


def _read_tests(
    testset: Element, test_count: int, context: ReaderContext, manifest_name: str
) -> list[TestAttributes]:
    tests = [
        parse_model(TestAttributes, element.attrib, context, manifest_name, f"test[{number}]")
        for number, element in enumerate(testset.iterfind("tests/test"), 1)
    ] or [TestAttributes()] * test_count
    if len(tests) != test_count:
        message = _(
            "The value is %(value)s, but the number of listed tests is %(count)s.",
            value=test_count,
            count=len(tests),
        )
        raise context.build_error(manifest_name, "test-count", message)
    return tests


def _build_case(
    options: TestsetOptions, number: int, test: TestAttributes, checker: JuryProgram | None
) -> TestCase:
    group_arguments = ("--group", test.group) if test.group else ()
    return TestCase(
        normalize_path(options.input_pattern % number),
        normalize_path(options.answer_pattern % number),
        test.points,
        checker=checker and replace(checker, arguments=("--testset", "tests", *group_arguments)),
        validator_arguments=group_arguments,
    )


def _read_groups(
    testset: Element,
    tests: list[TestAttributes],
    cases: list[TestCase],
    context: ReaderContext,
    manifest_name: str,
) -> list[Group]:
    cases_by_group: dict[str, list[TestCase]] = defaultdict(list)
    for test, case in zip(tests, cases, strict=True):
        cases_by_group[test.group].append(case)
    groups = {name: build_sum_group(name, members) for name, members in cases_by_group.items()}
    for number, element in enumerate(testset.iterfind("groups/group"), 1):
        field = f"group[{number}]"
        attributes = parse_model(GroupAttributes, element.attrib, context, manifest_name, field)
        name = attributes.name
        dependencies = [
            child.get("group", "") for child in element.iterfind("dependencies/dependency")
        ]
        group = build_sum_group(name, cases_by_group.pop(name, []), dependencies)
        if attributes.policy == "complete-group":
            points = attributes.points or group.points
            group_cases = [replace(case, points=case.points or points) for case in group.cases]
            group = Group(name, group_cases, points, dependencies=dependencies)
        if name in groups and not group.cases:
            message = _("Another group already has the name %(name)s.", name=name)
            raise context.build_error(manifest_name, field, message)
        groups[name] = group
    return list(groups.values())
