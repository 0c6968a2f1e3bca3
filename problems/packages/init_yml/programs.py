"""Parses the checkers, interactors, validators, graders and solutions in `init.yml`."""

import shlex
from collections.abc import Collection
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.judging_options import MEMORY_LIMIT_RANGE_MB
from problems.packages.init_yml.fields import (
    BOOLEAN,
    CHOICES_DESCRIPTION,
    FILE_NAME,
    FILE_NAME_LIST,
    TEXT,
    TEXT_LIST,
    FieldReader,
    Points,
    YamlMapping,
    annotate_list,
    annotate_range,
    build_enum_type,
    build_field_type,
    describe_value,
)
from problems.packages.languages import detect_language
from problems.packages.plan import (
    INTERACTOR_CONVENTIONS,
    VALIDATOR_CONVENTIONS,
    BuiltinChecker,
    CallingConvention,
    Checker,
    CheckerMethod,
    JuryProgram,
    PointsScale,
    ReferenceSolution,
    SignatureGrader,
)
from problems.packages.safe_yaml import ShortText, YamlValue, to_typed_value


def _validate_command_line(text: str) -> str:
    shlex.split(text)
    return text


TOLERANCE = build_field_type(annotate_range(0, 1e100), gettext_noop("a non-negative number"))
BUILTIN_CHECKER_OPTIONS = {
    "precision": build_field_type(
        annotate_range(0, 30, int), gettext_noop("an integer from 0 to 30")
    ),
    "point_distribution": build_field_type(
        annotate_list(Points), gettext_noop("a list of numbers")
    ),
    **dict.fromkeys(("float_absolute_tolerance", "float_relative_tolerance"), TOLERANCE),
    **dict.fromkeys(("pe_allowed", "filter_new_line", "filler_lines_required"), BOOLEAN),
    **dict.fromkeys(("case_sensitive", "space_change_sensitive"), BOOLEAN),
}
# DMOJ's checker arguments that select another method, by the base method and the argument.
METHOD_VARIANTS = {
    (CheckerMethod.FLOATS, "error_mode"): {
        "default": CheckerMethod.FLOATS,
        "absolute": CheckerMethod.FLOATS_ABSOLUTE,
        "relative": CheckerMethod.FLOATS_RELATIVE,
    },
    (CheckerMethod.SORTED, "split_on"): {
        "lines": CheckerMethod.SORTED,
        "whitespace": CheckerMethod.UNORDERED,
    },
}
PERCENTAGE_KEY = "treat_checker_points_as_percentage"
PROGRAM_KEYS = (
    *("files", "lang", "type", "flags", "arguments", "args_format_string", "scale"),
    *(PERCENTAGE_KEY, "time_limit", "memory_limit", "feedback", "unbuffered"),
)
SOLUTION_KEYS = ("file", "lang", "expect", "allow", "score")
SECONDS = build_field_type(
    annotate_range(0.001, 600), gettext_noop("a number of seconds, up to 600")
)
KIBIBYTES = build_field_type(annotate_range(1, 1e9), gettext_noop("a number of KiB"))
COMMAND_LINE = build_field_type(
    Annotated[ShortText, AfterValidator(_validate_command_line)],
    gettext_noop("command-line arguments with balanced quotes"),
)
VerdictName = Annotated[
    Literal["AC", "PAC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE"],
    BeforeValidator(lambda name: str(name).upper().replace("RTE", "RE")),
]
VERDICT_LIST = build_field_type(
    Annotated[annotate_list(VerdictName), Field(min_length=1)],
    gettext_noop("AC, PAC, WA, PE, TLE, MLE, OLE, RE or CE, or a list of them"),
)
SCORE_RANGE = build_field_type(
    Annotated[annotate_list(annotate_range(0, 100)), Field(min_length=1, max_length=2)],
    gettext_noop("a percentage, or a list of the minimum and the maximum"),
)


def read_checker(reader: FieldReader, value: YamlValue, field: str) -> Checker:
    mapping = value if isinstance(value, dict) else {"name": value or CheckerMethod.STANDARD.value}
    reader.validate_keys(mapping, f"{field}.", ("name", "args"))
    name = reader.get(mapping, f"{field}.", "name", FILE_NAME, "")
    arguments = mapping.get("args") or {}
    if name == "bridged":
        return _read_program(reader, arguments, f"{field}.args", tuple(CallingConvention))
    if name.lower().endswith(".py"):
        reader.add_file_reference(field, name)
        keywords = to_typed_value(arguments) if isinstance(arguments, dict) else {}
        return JuryProgram((name,), "python3", CallingConvention.PYTHON, keywords=keywords)
    if "." in name:
        return _read_program(reader, name, field, tuple(CallingConvention))
    if name.lower() in tuple(CheckerMethod):
        method = CheckerMethod(name.lower())
        return _read_builtin_checker(reader, method, arguments, f"{field}.args")
    message = _(
        "The checker must be a file name or one of %(choices)s, not %(value)s.",
        choices=", ".join(CheckerMethod),
        value=describe_value(name),
    )
    reader.add_error(field, message)
    return BuiltinChecker()


def read_interactor(reader: FieldReader, value: YamlValue, field: str) -> JuryProgram:
    return _read_program(reader, value, field, INTERACTOR_CONVENTIONS)


def read_validator(reader: FieldReader, value: YamlValue, field: str) -> JuryProgram:
    return _read_program(reader, value, field, VALIDATOR_CONVENTIONS, CallingConvention.TESTLIB)


def read_signature_grader(reader: FieldReader, value: YamlValue, field: str) -> SignatureGrader:
    prefix = f"{field}."
    mapping = reader.validate_mapping(value, field, ("entry", "header", "allow_main"))
    return SignatureGrader(
        reader.get_required_file(mapping, prefix, "entry"),
        reader.get_required_file(mapping, prefix, "header"),
        reader.get(mapping, prefix, "allow_main", BOOLEAN, False),
    )


def read_solution(reader: FieldReader, value: YamlValue, field: str) -> ReferenceSolution:
    if isinstance(value, str):
        value = {"file": value}
    mapping, prefix = reader.validate_mapping(value, field, SOLUTION_KEYS), f"{field}."
    name = reader.get_required_file(mapping, prefix, "file")
    scores = reader.get(mapping, prefix, "score", SCORE_RANGE, None)
    return ReferenceSolution(
        name,
        _read_language(reader, mapping, prefix, name) if name else "",
        reader.get(mapping, prefix, "expect", VERDICT_LIST, ("AC",)),
        reader.get(mapping, prefix, "allow", VERDICT_LIST, ()),
        scores and (min(scores), max(scores)),
    )


def _read_builtin_checker(
    reader: FieldReader, method: CheckerMethod, value: YamlValue, field: str
) -> BuiltinChecker:
    valid_keys = (*BUILTIN_CHECKER_OPTIONS, "error_mode", "split_on", "feedback")
    arguments, prefix = reader.validate_mapping(value, field, valid_keys), f"{field}."
    for (base_method, key), variants in METHOD_VARIANTS.items():
        if method == base_method:
            field_type = build_field_type(
                Literal[tuple(variants)], CHOICES_DESCRIPTION, choices=", ".join(variants)
            )
            method = variants.get(reader.get(arguments, prefix, key, field_type, ""), method)
    options = {
        key: reader.get(arguments, prefix, key, field_type, getattr(BuiltinChecker, key))
        for key, field_type in BUILTIN_CHECKER_OPTIONS.items()
    }
    if not any(options["point_distribution"]):
        reader.add_error(f"{prefix}point_distribution", _("At least one line must have points."))
    return BuiltinChecker(method, **options)


def _read_program(
    reader: FieldReader,
    value: YamlValue,
    field: str,
    conventions: Collection[CallingConvention],
    default_convention: CallingConvention = CallingConvention.DEFAULT,
) -> JuryProgram:
    """Parse a jury program. A string `value` is shorthand for a testlib program in that file."""
    if isinstance(value, str):
        value = {"files": value, "type": CallingConvention.TESTLIB.value}
    mapping, prefix = reader.validate_mapping(value, field, PROGRAM_KEYS), f"{field}."

    def get_value(key: str, field_type: Any, default: Any) -> Any:
        return reader.get(mapping, prefix, key, field_type, default)

    if isinstance(value, dict) and "files" not in mapping:
        reader.add_error(f"{prefix}files", _("This field is required."))
    names = get_value("files", FILE_NAME_LIST, ())
    for number, name in enumerate(names, 1):
        key = f"files[{number}]" if len(names) > 1 else "files"
        reader.add_file_reference(prefix + key, name)
    names = tuple(sorted(names, key=lambda name: name.endswith((".h", ".hpp"))))
    memory_mb = (
        int(get_value("memory_limit", KIBIBYTES, JuryProgram.memory_limit_mb * 1024)) // 1024
    )
    min_memory_mb, max_memory_mb = MEMORY_LIMIT_RANGE_MB
    default_seconds = JuryProgram.time_limit_ms / 1000
    program = JuryProgram(
        names,
        _read_language(reader, mapping, prefix, names[0]) if names else "",
        get_value("type", build_enum_type(conventions), default_convention),
        get_value("scale", build_enum_type(tuple(PointsScale)), PointsScale.POINTS),
        arguments=get_value("arguments", TEXT_LIST, ()),
        argument_format=get_value("args_format_string", COMMAND_LINE, ""),
        flags=get_value("flags", TEXT_LIST, ()),
        time_limit_ms=round(get_value("time_limit", SECONDS, default_seconds) * 1000),
        memory_limit_mb=min(max(memory_mb, min_memory_mb), max_memory_mb),
    )
    if get_value(PERCENTAGE_KEY, BOOLEAN, False):
        return replace(program, scale=PointsScale.PERCENT)
    return program


def _read_language(reader: FieldReader, mapping: YamlMapping, prefix: str, file_name: str) -> str:
    declared_language = reader.get(mapping, prefix, "lang", TEXT, "")
    if language := detect_language(file_name, declared_language):
        return language
    message = (
        _("The language %(language)s is not supported.", language=declared_language)
        if declared_language
        else _(
            "This field is required, because %(name)s has no supported file extension.",
            name=file_name,
        )
    )
    reader.add_error(f"{prefix}lang", message)
    return ""
