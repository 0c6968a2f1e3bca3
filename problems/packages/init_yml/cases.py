"""Parses the list of tests and subtasks in `init.yml`."""

from dataclasses import replace
from typing import Any

from common.diagnostics import format_names
from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages import limits
from problems.packages.init_yml.fields import (
    BOOLEAN,
    FILE_NAME,
    POINTS,
    TEXT,
    TEXT_LIST,
    FieldReader,
    YamlMapping,
    annotate_list,
    annotate_range,
    build_enum_type,
    build_field_type,
)
from problems.packages.init_yml.programs import read_checker
from problems.packages.plan import JuryProgram, Subtask, SubtaskScoring, TestCase
from problems.packages.plan_validation import describe_case_limit
from problems.packages.safe_yaml import YamlValue

OUTPUT_LIMIT = build_field_type(
    annotate_range(1, limits.MAX_FILE_BYTES, int), gettext_noop("a number of bytes, up to 1 GiB")
)
SUBTASK_NUMBERS = build_field_type(annotate_list(int), gettext_noop("a list of subtask numbers"))
SCORING = build_enum_type(tuple(SubtaskScoring))
# The keys that a test inherits from its subtask or the top level, with their `TestCase` fields.
INHERITED_KEYS = {
    "in": ("input", FILE_NAME),
    "out": ("answer", FILE_NAME),
    "points": ("points", POINTS),
    "binary_data": ("is_binary", BOOLEAN),
    "gate": ("is_gate", BOOLEAN),
    "output_limit_length": ("output_limit_bytes", OUTPUT_LIMIT),
    "validator_args": ("validator_arguments", TEXT_LIST),
}
CASE_KEYS = (*INHERITED_KEYS, "checker")
SUBTASK_KEYS = (*CASE_KEYS, "batched", "dependencies", "name", "scoring")

type CaseSettings = dict[str, Any]  # the `TestCase` fields that have been specified


def read_case_settings(reader: FieldReader, mapping: YamlMapping, prefix: str) -> CaseSettings:
    return {
        name: reader.get(mapping, prefix, key, field_type, getattr(TestCase, name, ""))
        for key, (name, field_type) in INHERITED_KEYS.items()
        if key in mapping
    }


def build_case(settings: CaseSettings) -> TestCase:
    """As on DMOJ, a test with 0 points is a gate by default: its failure skips all later tests."""
    defaults = {"input": "", "answer": "", "is_gate": settings.get("points") == 0}
    return TestCase(**{**defaults, **settings})


class CaseListBuilder:
    """`optional_keys` has "in" or "out" if a test may omit that file."""

    def __init__(self, reader: FieldReader, *, optional_keys: set[str]) -> None:
        self.cases: list[TestCase] = []
        self.subtasks: list[Subtask] = []
        self._reader = reader
        self._optional_keys = optional_keys
        self._fields_without_points: list[str] = []
        self._has_explicit_points = False

    def add_list(
        self, value: YamlValue, field: str, defaults: CaseSettings, *, are_pretests: bool
    ) -> None:
        case_offset, subtask_offset = len(self.cases), len(self.subtasks)
        for item_field, item in self._list_items(value, field):
            is_subtask = "batched" in item
            settings = self._read_settings(item, item_field, defaults, is_subtask=is_subtask)
            if is_subtask:
                self._add_subtask(item, item_field, settings, subtask_offset)
            else:
                self._add_case(item_field, settings)
            if "points" in settings:
                self._has_explicit_points |= not are_pretests
            elif not are_pretests and not is_subtask:
                self._fields_without_points.append(item_field)
        if are_pretests:
            cases, subtasks = self.cases[case_offset:], self.subtasks[subtask_offset:]
            self.cases[case_offset:] = (replace(case, points=0, is_gate=True) for case in cases)
            self.subtasks[subtask_offset:] = (replace(subtask, points=0) for subtask in subtasks)
        elif self._fields_without_points and self._has_explicit_points:
            message = _(
                "These tests have no points key, so each is worth 1 point: %(names)s.",
                names=format_names(self._fields_without_points),
            )
            self._reader.add_warning(message)

    def _list_items(self, value: YamlValue, field: str) -> list[tuple[str, YamlMapping]]:
        """Return each item of the list `value`, with its field path."""
        if not isinstance(value, list) or not value:
            message = _("List at least one test, such as - {in: 01.in, out: 01.out}.")
            self._reader.add_error(field, message)
            return []
        if (case_count := len(self.cases) + len(value)) > limits.MAX_CASES:
            self._reader.add_error(field, describe_case_limit(case_count))
            return []
        items: list[tuple[str, YamlMapping]] = []
        for number, item in enumerate(value, 1):
            item_field = f"{field}[{number}]"
            if isinstance(item, dict):
                items.append((item_field, item))
            else:
                message = _(
                    "The item must be a test, such as {in: 01.in, out: 01.out, points: 10}."
                )
                self._reader.add_error(item_field, message)
        return items

    def _read_settings(
        self, item: YamlMapping, field: str, defaults: CaseSettings, *, is_subtask: bool = False
    ) -> CaseSettings:
        self._reader.validate_keys(item, f"{field}.", SUBTASK_KEYS if is_subtask else CASE_KEYS)
        settings = defaults | read_case_settings(self._reader, item, f"{field}.")
        if "checker" in item:
            settings["checker"] = read_checker(self._reader, item["checker"], f"{field}.checker")
        return settings

    def _add_case(self, field: str, settings: CaseSettings) -> None:
        has_checker_program = isinstance(settings.get("checker"), JuryProgram)
        for key, name in (("in", "input"), ("out", "answer")):
            if name in settings:
                self._reader.add_file_reference(f"{field}.{key}", settings[name])
            elif key not in self._optional_keys and not (key == "out" and has_checker_program):
                message = _("This field is required. Each test needs an in file and an out file.")
                self._reader.add_error(f"{field}.{key}", message)
        self.cases.append(build_case(settings))

    def _add_subtask(
        self, item: YamlMapping, field: str, settings: CaseSettings, subtask_offset: int
    ) -> None:
        """`subtask_offset` counts the pretest subtasks, which `dependencies` does not number."""
        reader, prefix, number = self._reader, f"{field}.", len(self.subtasks) + 1
        scoring = reader.get(item, prefix, "scoring", SCORING, SubtaskScoring.MIN)
        case_items = self._list_items(item["batched"], f"{prefix}batched")
        case_defaults = settings | {"subtask": number}
        if scoring == SubtaskScoring.SUM and "points" in item and case_items:
            case_defaults["points"] = settings["points"] / len(case_items)
        for case_field, case_item in case_items:
            self._add_case(case_field, self._read_settings(case_item, case_field, case_defaults))

        case_points = [case.points for case in self.cases[len(self.cases) - len(case_items) :]]
        points = sum(case_points) if scoring == SubtaskScoring.SUM else max(case_points, default=0)
        dependencies = reader.get(item, prefix, "dependencies", SUBTASK_NUMBERS, ())
        for dependency in dependencies:
            if not 1 <= dependency < number - subtask_offset:
                message = _(
                    "%(number)s is not an earlier subtask. Subtasks are numbered from 1.",
                    number=dependency,
                )
                reader.add_error(f"{prefix}dependencies", message)
        self.subtasks.append(
            Subtask(
                settings["points"] if "points" in item else points,
                reader.get(item, prefix, "name", TEXT, ""),
                scoring,
                tuple(dependency + subtask_offset for dependency in dependencies),
            )
        )
