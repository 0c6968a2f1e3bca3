"""Jinja2 templates (`*.jinja`) for long lists, where Django's engine is too slow."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from urllib.parse import quote

import jinja2
from django.template import engines
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.http import RFC3986_SUBDELIMS
from django.utils.safestring import SafeString
from jinja2.runtime import Context

from .templatetags import formatting
from .templatetags.stored_text import translate_stored_text

# A route argument that the `str`, `path` and `uuid` converters all accept.
PLACEHOLDER_ARGUMENT = "00000000-0000-0000-0000-000000000000"
SAFE_URL_CHARACTERS = RFC3986_SUBDELIMS + "~:@"


def render_fragment(template_name: str, /, **context: Any) -> SafeString:
    """Render a Jinja2 template to HTML that a Django template can include as a variable."""
    context["time_zone"] = timezone.get_current_timezone()
    return SafeString(engines["jinja2"].get_template(template_name).render(context))


def build_url_formatter(route_name: str) -> Callable[[object], str]:
    """Return a fast `reverse` for a route with one argument. It resolves the route only once."""
    prefix, suffix = reverse(route_name, args=[PLACEHOLDER_ARGUMENT]).split(PLACEHOLDER_ARGUMENT)
    return lambda argument: prefix + quote(str(argument), SAFE_URL_CHARACTERS) + suffix


def build_environment(**options: Any) -> jinja2.Environment:
    options |= {"autoescape": True, "undefined": jinja2.StrictUndefined}
    environment = jinja2.Environment(
        extensions=["jinja2.ext.i18n"], trim_blocks=True, lstrip_blocks=True, **options
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_translations(translation, newstyle=True)  # type: ignore[attr-defined]
    environment.globals |= {"url": _reverse_url, "url_formatter": build_url_formatter}
    environment.filters |= {
        "format_hundredths": formatting.format_hundredths,
        "format_kilobytes": formatting.format_kilobytes,
        "format_local_time": _format_local_time,
        "format_milliseconds": formatting.format_milliseconds,
        "translate_stored_text": translate_stored_text,
    }
    return environment


def _reverse_url(route_name: str, *args: object) -> str:
    return reverse(route_name, args=args)


@jinja2.pass_context
def _format_local_time(context: Context, value: datetime) -> SafeString:
    """Use the time zone that `render_fragment` looked up, which is too slow to do for each row."""
    return formatting.format_local_time(timezone.localtime(value, context.get("time_zone")))
