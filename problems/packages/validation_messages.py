"""Translatable messages for pydantic's validation errors, which are in English only."""

from collections.abc import Mapping
from typing import Any

from common.i18n import gettext as _
from common.i18n import gettext_noop

# The error types that the manifest and question models can produce.
MESSAGE_BY_ERROR_TYPE = {
    **dict.fromkeys(
        ("bool_type", "bool_parsing"), gettext_noop("The value must be true or false.")
    ),
    **dict.fromkeys(
        ("int_type", "int_parsing", "int_from_float"), gettext_noop("The value must be an integer.")
    ),
    **dict.fromkeys(
        ("float_type", "float_parsing", "finite_number"),
        gettext_noop("The value must be a number."),
    ),
    **dict.fromkeys(("list_type", "tuple_type"), gettext_noop("The value must be a list.")),
    **dict.fromkeys(("dict_type", "model_type"), gettext_noop("The value must be a mapping.")),
    **dict.fromkeys(("literal_error", "enum"), gettext_noop("The value must be %(expected)s.")),
    "missing": gettext_noop("This field is required."),
    "string_type": gettext_noop("The value must be text."),
    "greater_than": gettext_noop("The value must be greater than %(gt)s."),
    "greater_than_equal": gettext_noop("The value must be at least %(ge)s."),
    "less_than_equal": gettext_noop("The value must be at most %(le)s."),
    "string_too_long": gettext_noop("The text must have at most %(max_length)s characters."),
    "too_long": gettext_noop("The list must have at most %(max_length)s items."),
}


def describe_validation_error(detail: Mapping[str, Any]) -> str:
    """Return a whole sentence for `detail`, an item of `ValidationError.errors()`."""
    if template := MESSAGE_BY_ERROR_TYPE.get(detail["type"]):
        context = detail.get("ctx", {})
        return _(template, **{name: _format_bound(value) for name, value in context.items()})
    message = str(detail["msg"]).removeprefix("Value error, ")
    return message if message.endswith((".", "。")) else f"{message}."


def _format_bound(value: object) -> object:
    """Convert 0.0 to 0, since pydantic reports the bounds of a float field as floats."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
