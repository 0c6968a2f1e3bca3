"""Loads an untrusted YAML manifest as dictionaries, lists, strings and None.

Every scalar stays a string, because a file may be named `010` or `no`. The document is built
from parser events, so an oversized or deeply nested one is rejected before it is fully parsed.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import Field
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from common.diagnostics import Diagnostics, PackageError
from common.encoding import decode_text
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.budget import ParsingBudget
from problems.packages.files import PackageFile, build_not_text_error

type YamlValue = str | list[YamlValue] | dict[str, YamlValue] | None
ShortText = Annotated[str, Field(max_length=limits.MAX_NAME_CHARS, pattern=r"^[^\x00-\x1f]*$")]

NULL_SCALARS = ("", "~", "null", "Null", "NULL")
MERGE_KEY = "<<"
# Scalars that may be numbers or booleans. DMOJ's parser, PyYAML, keeps y and n as strings.
TYPED_SCALAR_PATTERN = re.compile(r"(?![yYnN]$)[\w.+-]{1,100}")


class QuotedString(str):
    """A quoted or block scalar, which every YAML parser loads as a string."""


class LowercaseKey(str):
    """A mapping key, lowercased for comparison. `original` is its spelling in the file."""

    original: str

    def __new__(cls, original: str) -> Self:
        key = super().__new__(cls, original.lower())
        key.original = original
        return key


def ensure_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def to_typed_value(value: YamlValue) -> Any:
    """Return `value` as DMOJ would load it: with numbers, booleans and the original keys."""
    if isinstance(value, dict):
        return {
            str(getattr(key, "original", key)): to_typed_value(item) for key, item in value.items()
        }
    if isinstance(value, list):
        return list(map(to_typed_value, value))
    if (
        value is None
        or isinstance(value, QuotedString)
        or not TYPED_SCALAR_PATTERN.fullmatch(value)
    ):
        return value and str(value)
    with warnings.catch_warnings(action="ignore"), suppress(YAMLError, ValueError):
        typed_value = YAML(typ="safe", pure=True).load(f"%YAML 1.1\n--- {value}")
        if isinstance(typed_value, int | float):
            return typed_value
    return value


def load_yaml(file: PackageFile, diagnostics: Diagnostics, budget: ParsingBudget) -> YamlValue:
    """Return the only document in `file`, with lowercase keys."""
    budget.consume(yaml_bytes=min(file.size, limits.MAX_MANIFEST_BYTES))
    text = decode_text(file.read(limits.MAX_MANIFEST_BYTES), file.name)
    if text is None:
        raise build_not_text_error(file.name)
    # Editors insert tabs and web pages no-break spaces, but YAML indentation allows neither.
    text = text.expandtabs(2).replace("\N{NO-BREAK SPACE}", " ")
    parser_events = YAML(typ="base", pure=True).parse(text)
    try:
        return _DocumentBuilder(file.name, parser_events, diagnostics, budget).build_document()
    except MarkedYAMLError as error:
        location = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        message = _("Invalid YAML: %(reason)s.", reason=error.problem)
        raise PackageError.from_message(message, file=file.name, field=location) from error
    # The parser raises built-in exceptions for an invalid escape or an unknown %YAML version.
    except (YAMLError, AssertionError, OverflowError, ValueError) as error:
        message = _("Invalid YAML: %(reason)s.", reason=str(error).partition("\n")[0])
        raise PackageError.from_message(message, file=file.name) from error


class _DocumentBuilder:
    def __init__(
        self,
        file_name: str,
        parser_events: Iterator[events.Event],
        diagnostics: Diagnostics,
        budget: ParsingBudget,
    ) -> None:
        self._file_name = file_name
        self._events = parser_events
        self._diagnostics = diagnostics
        self._budget = budget
        self._anchors: dict[str, tuple[YamlValue, int]] = {}  # with their expanded value counts
        self._value_count = 0

    def build_document(self) -> YamlValue:
        document = None
        for event in self._events:
            if not isinstance(event, events.NodeEvent):
                continue
            if (value := self._build_value(event, 1)) is not None:
                if document is not None:
                    message = _("A second YAML document starts here. Remove the --- line.")
                    raise self._build_error(event, message)
                document = value
        return document

    def _build_value(self, event: events.NodeEvent, depth: int) -> YamlValue:
        if depth > limits.MAX_MANIFEST_DEPTH:
            message = _(
                "Values are nested more than %(limit)s levels deep.",
                limit=limits.MAX_MANIFEST_DEPTH,
            )
            raise self._build_error(event, message)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                message = _("The alias *%(anchor)s has no earlier anchor.", anchor=event.anchor)
                raise self._build_error(event, message)
            value, expanded_count = self._anchors[event.anchor]
            self._count_values(event, expanded_count)
            return value
        initial_count = self._value_count
        self._count_values(event, 1)
        if isinstance(event, events.ScalarEvent):
            plain_value = None if event.value in NULL_SCALARS else event.value
            value = QuotedString(event.value) if event.style else plain_value
        elif isinstance(event, events.SequenceStartEvent):
            value = [item for _event, item in self._iter_children(depth)]
        else:
            value = self._build_mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._value_count - initial_count
        return value

    def _iter_children(self, depth: int) -> Iterator[tuple[events.Event, YamlValue]]:
        while isinstance(event := next(self._events), events.NodeEvent):
            yield event, self._build_value(event, depth + 1)

    def _build_mapping(self, depth: int) -> dict[str, YamlValue]:
        explicit_items: dict[str, YamlValue] = {}
        merged_items: dict[str, YamlValue] = {}
        children = self._iter_children(depth)
        for (event, key), (_event, value) in zip(children, children, strict=True):
            if not isinstance(key, str) or len(key) > limits.MAX_NAME_CHARS:
                message = _(
                    "A key must be text of at most %(limit)s characters.",
                    limit=limits.MAX_NAME_CHARS,
                )
                raise self._build_error(event, message)
            if key == MERGE_KEY:
                for defaults in reversed(value) if isinstance(value, list) else [value]:
                    if not isinstance(defaults, dict):
                        raise self._build_error(event, _("Only mappings can be merged with <<."))
                    merged_items.update(defaults)
            elif key.lower() in explicit_items:
                message = _("The key %(key)s appears more than once.", key=key)
                self._diagnostics.add_error(self._file_name, _format_location(event), message)
            else:
                explicit_items[LowercaseKey(key)] = value
        return merged_items | explicit_items

    def _count_values(self, event: events.Event, count: int) -> None:
        self._value_count += count
        if self._value_count > limits.MAX_MANIFEST_VALUES:
            message = _(
                "The file contains more than %(limit)s values.",
                limit=f"{limits.MAX_MANIFEST_VALUES:,}",
            )
            raise self._build_error(event, message)
        self._budget.consume(yaml_values=count)

    def _build_error(self, event: events.Event, message: str) -> PackageError:
        location = _format_location(event)
        return PackageError.from_message(message, file=self._file_name, field=location)


def _format_location(event: events.Event) -> str:
    return f"line {event.start_mark.line + 1}"
