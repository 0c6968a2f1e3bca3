"""HTML fragments that several pages share."""

from collections.abc import Iterable

from django.utils.safestring import SafeString

from .jinja import render_fragment


def render_options(
    choices: Iterable[tuple[object, object]], selected_value: str | None = None
) -> SafeString:
    """Render an `<option>` for each value and label in `choices`."""
    return render_fragment(
        "partials/select_options.jinja", choices=choices, selected_value=selected_value
    )
