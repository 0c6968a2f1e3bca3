"""Validates the values in `init.yml` one at a time, so that every error names its key."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from common.diagnostics import Diagnostics, format_names
from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages import limits
from problems.packages.files import normalize_path
from problems.packages.safe_yaml import ShortText, YamlValue, ensure_list

type YamlMapping = Mapping[str, YamlValue]

SILENTLY_IGNORED_KEYS = ("output_prefix_length", "compiler_time_limit", "preprocessing_time")
WARNING_BY_IGNORED_KEY = {
    "time_limit": gettext_noop("Set the time limit in the problem's settings."),
    "memory_limit": gettext_noop("Set the memory limit in the problem's settings."),
    "wall_time_factor": gettext_noop("The judge uses its own wall time limit."),
    "unbuffered": gettext_noop("Programs must flush their own output."),
    "hints": gettext_noop("All problems use the same runtimes."),
}
# Ignoring any of these keys would give wrong verdicts.
ERROR_BY_UNSUPPORTED_KEY = {
    "subtasks": gettext_noop("This key is not supported. List each subtask's tests under batched."),
    "interactor": gettext_noop("This key is not supported. Name the interactor under interactive."),
    **dict.fromkeys(
        ("generator", "generator_args", "generator_in"),
        gettext_noop(
            "Test generators are not supported. Run the generator, and upload its output."
        ),
    ),
    "custom_judge": gettext_noop(
        "Custom graders are not supported, because they extend DMOJ's internal classes."
    ),
    "communication": gettext_noop("Communication problems are not supported."),
    "symlinks": gettext_noop("Symbolic links in the working directory are not supported."),
    **dict.fromkeys(
        ("input_format", "output_format"),
        gettext_noop("File name patterns are not supported. List the tests instead."),
    ),
}
# These keys affect judging too, so one at the wrong level is an error and not a warning.
ERROR_BY_MISPLACED_KEY = {
    "batched": gettext_noop(
        "This key belongs in an item of the test list. Subtasks cannot be nested."
    ),
    "dependencies": gettext_noop("This key belongs in a subtask, next to batched."),
    **dict.fromkeys(
        ("interactive", "file_io", "output_only", "signature_grader", "pretest_test_cases"),
        gettext_noop("This key belongs at the top level."),
    ),
}
DISABLED_VALUES: tuple[YamlValue, ...] = (None, [], {}, "false", "False", "FALSE", "no", "off")
MAX_IGNORED_KEY_WARNINGS = 20
CHOICES_DESCRIPTION = gettext_noop("one of %(choices)s")


@dataclass(frozen=True)
class FieldType[T]:
    """A validator, and the description of valid values that its error message uses."""

    adapter: TypeAdapter[T]
    description: str  # untranslated, with placeholders for `parameters`
    parameters: Mapping[str, str]

    def __str__(self) -> str:
        return _(self.description, **self.parameters)


def build_field_type(annotation: Any, description: str, **parameters: str) -> FieldType[Any]:
    return FieldType(TypeAdapter(annotation), description, parameters)


def build_enum_type(choices: Collection[StrEnum]) -> FieldType[Any]:
    def parse_choice(value: object) -> StrEnum:
        if matches := [choice for choice in choices if choice == str(value).lower()]:
            return matches[0]
        raise ValueError

    annotation = Annotated[Any, AfterValidator(parse_choice)]
    return build_field_type(annotation, CHOICES_DESCRIPTION, choices=", ".join(choices))


def annotate_list(item_type: Any) -> Any:
    """Return an annotation for a list of `item_type` that also accepts a single item."""
    return Annotated[
        tuple[item_type, ...], BeforeValidator(ensure_list), Field(max_length=limits.MAX_CASES)
    ]


def annotate_range(minimum: float, maximum: float, number_type: Any = float) -> Any:
    return Annotated[number_type, Field(ge=minimum, le=maximum)]


FileName = Annotated[ShortText, Field(min_length=1), AfterValidator(normalize_path)]
Points = annotate_range(0, limits.MAX_POINTS)

BOOLEAN = build_field_type(bool, gettext_noop("true or false"))
TEXT = build_field_type(ShortText, gettext_noop("a short text"))
TEXT_LIST = build_field_type(annotate_list(ShortText), gettext_noop("a list of words"))
FILE_NAME = build_field_type(FileName, gettext_noop("a file name"))
FILE_NAME_LIST = build_field_type(
    Annotated[annotate_list(FileName), Field(min_length=1)],
    gettext_noop("a file name or a list of file names"),
)
POINTS = build_field_type(
    Points,
    gettext_noop("a number from 0 to %(limit)s, such as 10 or 2.5"),
    limit=f"{limits.MAX_POINTS:,}",
)


class FieldReader:
    """Reads the values of one manifest, and reports their errors to `diagnostics`.

    A `field` argument is a path such as `testcases[2].out`. A `prefix` is the path of a mapping
    followed by a dot, or empty for the top level.
    """

    def __init__(self, file_name: str, diagnostics: Diagnostics) -> None:
        self.file_name = file_name
        self.diagnostics = diagnostics
        self.file_references: dict[str, str] = {}  # file names by field
        self.ignored_fields: dict[str, list[str]] = defaultdict(list)  # by key
        self._valid_keys_near: dict[str, Collection[str]] = {}  # by ignored key

    def get[T](
        self, mapping: YamlMapping, prefix: str, key: str, field_type: FieldType[T], default: T
    ) -> T:
        """Return the validated value, or `default` if it is absent or invalid."""
        if key not in mapping:
            return default
        try:
            return field_type.adapter.validate_python(mapping[key])
        except ValidationError:
            message = _(
                "The value must be %(expected)s, not %(value)s.",
                expected=field_type,
                value=describe_value(mapping[key]),
            )
            self.add_error(prefix + key, message)
            return default

    def get_required_file(self, mapping: YamlMapping, prefix: str, key: str) -> str:
        if key not in mapping:
            self.add_error(prefix + key, _("This field is required."))
        name: str = self.get(mapping, prefix, key, FILE_NAME, "")
        self.add_file_reference(prefix + key, name)
        return name

    def add_file_reference(self, field: str, name: str) -> None:
        """Record that the file `name` must be in the upload."""
        if name:
            self.file_references[field] = name

    def validate_mapping(
        self, value: YamlValue, field: str, valid_keys: Collection[str]
    ) -> YamlMapping:
        if not isinstance(value, dict):
            message = _(
                "The value must be a mapping with keys such as %(key)s.", key=next(iter(valid_keys))
            )
            self.add_error(field, message)
            return {}
        self.validate_keys(value, f"{field}.", valid_keys)
        return value

    def validate_keys(self, mapping: YamlMapping, prefix: str, valid_keys: Collection[str]) -> None:
        for key, value in mapping.items():
            field = prefix + key
            if key in valid_keys or key in SILENTLY_IGNORED_KEYS:
                continue
            if key.endswith("+"):
                message = _("Python code in a manifest is not run. Replace it with its result.")
                self.add_error(field, message)
            elif error := ERROR_BY_UNSUPPORTED_KEY.get(key) or ERROR_BY_MISPLACED_KEY.get(key):
                if value not in DISABLED_VALUES:
                    self.add_error(field, _(error))
            elif value is None and key.isdigit():
                # In a flow mapping, `points: 12,5` parses as 12 points and a key named 5.
                message = _("A comma ends the value. Write decimals with a point, as in 12.5.")
                self.add_error(field, message)
            elif value is None and ":" in key:
                self.add_error(field, _("Add a space after the colon."))
            else:
                self.ignored_fields[key].append(field)
                self._valid_keys_near[key] = valid_keys

    def warn_of_ignored_keys(self) -> None:
        keys = list(self.ignored_fields)
        for key in keys[:MAX_IGNORED_KEY_WARNINGS]:
            reason = WARNING_BY_IGNORED_KEY.get(key)
            sentences = [
                _("Ignored %(names)s.", names=format_names(self.ignored_fields[key])),
                _(reason) if reason else _("The key is unknown."),
            ]
            if closest_keys := get_close_matches(key, self._valid_keys_near[key], n=1):
                sentences.append(_("Did you mean %(key)s?", key=closest_keys[0]))
            self.add_warning(" ".join(sentences))
        if remaining_keys := keys[MAX_IGNORED_KEY_WARNINGS:]:
            self.add_warning(_("Ignored %(names)s.", names=format_names(remaining_keys)))

    def add_error(self, field: str, message: str) -> None:
        self.diagnostics.add_error(self.file_name, field, message)

    def add_warning(self, message: str) -> None:
        self.diagnostics.add_warning(f"{self.file_name}: {message}")


def describe_value(value: YamlValue) -> str:
    if isinstance(value, list | dict):
        return _("a list") if isinstance(value, list) else _("a mapping")
    return f'"{value[:60]}"' if value else _("blank")
