"""Formats changelist values as the stock admin does, but inspects each column only once."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from html import escape
from operator import attrgetter
from typing import Any, NamedTuple

from django.contrib.admin.utils import display_for_value
from django.core.exceptions import FieldDoesNotExist, ObjectDoesNotExist
from django.db.models import Model
from django.utils import timezone
from django.utils.safestring import SafeData

CHECKBOX_COLUMN = "action_checkbox"

type FormatCell = Callable[[Model], tuple[str, bool]]  # returns escaped HTML, and `is_nowrap`


class Column(NamedTuple):
    name: str
    tag: str  # "th" for the first link, and "td" otherwise
    is_link: bool
    format_cell: FormatCell


def build_columns(changelist: Any) -> list[Column]:
    names = [name for name in changelist.list_display if name != CHECKBOX_COLUMN]
    link_names = [name for name in names if name in (changelist.list_display_links or ())]
    return [
        Column(
            name,
            tag="th" if name in link_names[:1] else "td",
            is_link=name in link_names,
            format_cell=_build_cell_formatter(changelist, name),
        )
        for name in names
    ]


def _build_cell_formatter(changelist: Any, name: str) -> FormatCell:
    model_admin, choices = changelist.model_admin, {}
    try:
        field = changelist.opts.get_field(name)
    except FieldDoesNotExist:
        get_value = getattr(model_admin, name, None) or attrgetter(name)
        is_boolean = getattr(get_value, "boolean", False)
    else:
        get_value, choices = attrgetter(name), dict(field.flatchoices)
        is_boolean = field.get_internal_type() == "BooleanField"
    empty_html, time_zone = model_admin.get_empty_value_display(), timezone.get_current_timezone()
    format_boolean = cache(lambda value: display_for_value(value, empty_html, boolean=True))
    format_choice = cache(lambda value: escape(str(choices.get(value, value))))

    def format_cell(row: Model) -> tuple[str, bool]:
        try:
            value = get_value(row)
        except ObjectDoesNotExist:
            value = None
        if is_boolean:
            return format_boolean(value), False
        if value is None or value == "":
            return empty_html, False
        if choices:
            return format_choice(value), False
        if isinstance(value, datetime):
            return f"{value.astimezone(time_zone):%Y-%m-%d %H:%M:%S}", True
        if isinstance(value, SafeData):
            return str(value), False
        return escape(str(value)), isinstance(value, Model)

    return format_cell
