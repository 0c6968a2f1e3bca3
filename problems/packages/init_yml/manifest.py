"""Parses the top level of `init.yml`."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from common.diagnostics import Diagnostics, PackageError
from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages import limits
from problems.packages.budget import ParsingBudget
from problems.packages.files import PackageFile
from problems.packages.init_yml.cases import (
    CASE_KEYS,
    CaseListBuilder,
    CaseSettings,
    read_case_settings,
)
from problems.packages.init_yml.fields import (
    BOOLEAN,
    DISABLED_VALUES,
    FILE_NAME,
    FieldReader,
    Points,
    YamlMapping,
    build_field_type,
)
from problems.packages.init_yml.programs import (
    read_checker,
    read_interactor,
    read_signature_grader,
    read_solution,
    read_validator,
)
from problems.packages.plan import BuiltinChecker, JuryProgram, TestPlan
from problems.packages.safe_yaml import YamlValue, load_yaml

INIT_YML_NAME = "init.yml"
TEST_LIST_KEYS = ("testcases", "test_cases")
PRETEST_LIST_KEYS = ("pretest_testcases", "pretest_test_cases")
TOP_LEVEL_KEYS = (
    *TEST_LIST_KEYS,
    *PRETEST_LIST_KEYS,
    *CASE_KEYS,
    *("interactive", "file_io", "signature_grader", "output_only"),
    *("archive", "validators", "solutions"),
)
CASE_POINTS = build_field_type(
    list[Points] | None,
    gettext_noop("a list with one number from 0 to %(limit)s for each test"),
    limit=f"{limits.MAX_POINTS:,}",
)
BASE_NAME = build_field_type(
    Annotated[str, Field(pattern=r"^\w[\w.-]{0,99}$")] | None,
    gettext_noop("a plain file name, such as SUM.INP"),
)

type _ValueReader[T] = Callable[[FieldReader, YamlValue, str], T]


@dataclass(frozen=True)
class InitManifest:
    name: str  # its path in the upload
    plan: TestPlan
    # If false, the tests are discovered by name, and get `case_defaults` and `case_points`.
    lists_tests: bool = False
    case_defaults: CaseSettings = dataclasses.field(default_factory=dict)
    case_points: list[float] | None = None
    archive: str = ""
    file_references: dict[str, str] = dataclasses.field(default_factory=dict)  # names by field


def read_init_yml(
    file: PackageFile, diagnostics: Diagnostics, *, has_jury_override: bool = False
) -> InitManifest:
    """`has_jury_override` means that the problem's settings have a checker or an interactor."""
    document = load_yaml(file, diagnostics, ParsingBudget()) or {}
    if not isinstance(document, dict):
        message = _("The file must contain keys, such as testcases followed by the list of tests.")
        raise PackageError.from_message(message, file=file.name)
    reader = FieldReader(file.name, diagnostics)
    reader.validate_keys(document, "", TOP_LEVEL_KEYS)
    plan = _read_plan_without_tests(reader, document)
    defaults = read_case_settings(reader, document, "")
    builder = CaseListBuilder(reader, optional_keys=_get_optional_keys(plan, has_jury_override))
    pretest_key = _find_key(reader, document, PRETEST_LIST_KEYS)
    if pretest_key and document[pretest_key] not in DISABLED_VALUES:
        builder.add_list(document[pretest_key], pretest_key, defaults, are_pretests=True)

    key, case_points = _find_key(reader, document, TEST_LIST_KEYS), None
    lists_tests = key is not None and not isinstance(document[key], dict)
    if key is None:
        _reject_misnamed_test_list(reader, document)
    elif isinstance(options := document[key], dict):
        case_points = _read_case_points(reader, options, key)
    else:
        builder.add_list(document[key], key, defaults, are_pretests=False)
    reader.warn_of_ignored_keys()
    plan = replace(plan, cases=tuple(builder.cases), subtasks=tuple(builder.subtasks))
    archive = reader.get(document, "", "archive", FILE_NAME, "") if document.get("archive") else ""
    return InitManifest(
        file.name, plan, lists_tests, defaults, case_points, archive, reader.file_references
    )


def _read_plan_without_tests(reader: FieldReader, document: YamlMapping) -> TestPlan:
    def is_enabled(key: str) -> bool:
        return document.get(key) not in DISABLED_VALUES

    def read_optional[T](key: str, read_value: _ValueReader[T]) -> T | None:
        return read_value(reader, document[key], key) if is_enabled(key) else None

    def read_list[T](key: str, read_value: _ValueReader[T]) -> tuple[T, ...]:
        value = document.get(key) or []
        items = enumerate(value if isinstance(value, list) else [value], 1)
        return tuple(read_value(reader, item, f"{key}[{number}]") for number, item in items)

    file_io = read_optional("file_io", _read_file_io) or {}
    plan = TestPlan(
        (),
        checker=read_checker(reader, document.get("checker"), "checker"),
        interactor=read_optional("interactive", read_interactor),
        input_file=reader.get(file_io, "file_io.", "input", BASE_NAME, None) or "",
        output_file=reader.get(file_io, "file_io.", "output", BASE_NAME, None) or "",
        is_output_only=is_enabled("output_only")
        and reader.get(document, "", "output_only", BOOLEAN, False),
        signature=read_optional("signature_grader", read_signature_grader),
        validators=read_list("validators", read_validator),
        solutions=read_list("solutions", read_solution),
    )
    checker = plan.checker
    if plan.interactor and isinstance(checker, BuiltinChecker) and checker != BuiltinChecker():
        message = _("An interactive problem cannot use a built-in checker. Remove this key.")
        reader.add_error("checker", message)
    return plan


def _read_file_io(reader: FieldReader, value: YamlValue, field: str) -> YamlMapping:
    return reader.validate_mapping(value, field, ("input", "output"))


def _get_optional_keys(plan: TestPlan, has_jury_override: bool) -> set[str]:
    """Return the file keys that a test may omit, because no program requires that file."""
    if plan.interactor:
        return {"in", "out"}
    if plan.is_output_only:
        return {"in"}
    return {"out"} if has_jury_override or isinstance(plan.checker, JuryProgram) else set()


def _find_key(reader: FieldReader, document: YamlMapping, aliases: tuple[str, str]) -> str | None:
    keys = [key for key in aliases if key in document]
    if len(keys) > 1:
        message = _("This key is an alias of %(key)s. Keep only one of them.", key=keys[0])
        reader.add_error(keys[1], message)
    return keys[0] if keys else None


def _read_case_points(reader: FieldReader, options: YamlMapping, key: str) -> list[float] | None:
    if options.keys() - {"case_points", "input_format", "output_format"}:
        message = _("The value must be a list. Start each test with a dash and a space.")
        reader.add_error(key, message)
        return None
    reader.validate_keys(options, f"{key}.", ("case_points",))
    points: list[float] | None = reader.get(options, f"{key}.", "case_points", CASE_POINTS, None)
    return points


def _reject_misnamed_test_list(reader: FieldReader, document: YamlMapping) -> None:
    """Report a list of tests under an unknown key.

    Falling back to discovery by name would silently drop the points in that list.
    """
    for key, value in document.items():
        if key in reader.ignored_fields and isinstance(value, list) and dict in map(type, value):
            reader.add_error(key, _("The key is unknown. List the tests under testcases."))
