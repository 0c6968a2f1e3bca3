"""Filters that format units and times, for Django and Jinja2 templates."""

from datetime import datetime
from html import escape

from django import template
from django.utils.safestring import SafeString

register = template.Library()

MISSING_VALUE = "—"


@register.filter
def format_milliseconds(value: int | None) -> str:
    if value is None:
        return MISSING_VALUE
    return f"{value} ms" if value < 1000 else f"{value / 1000:g} s"


@register.filter
def format_kilobytes(value: int | None) -> str:
    return MISSING_VALUE if value is None else f"{value / 1024:.1f} MB"


@register.filter
def format_hundredths(value: int | None) -> str:
    """Format a score, which is stored in hundredths of a point."""
    return MISSING_VALUE if value is None else f"{value / 100:.10g}"


@register.filter(expects_localtime=True)
def format_local_time(value: datetime) -> SafeString:
    """Return a `<time>` element, which site.js reformats for the browser's locale."""
    text = escape(f"{value:%Y-%m-%d %H:%M %Z}")
    return SafeString(f'<time datetime="{value.isoformat()}">{text}</time>')
