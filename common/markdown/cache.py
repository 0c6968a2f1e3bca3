"""Renders Markdown before the transaction that stores its HTML, since that can take seconds."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .limits import MarkdownLimitError
from .rendering import render_markdown

_results_by_text: ContextVar[dict[str, str | MarkdownLimitError]] = ContextVar("markdown_cache")


@contextmanager
def prerender_markdown(text: str) -> Iterator[None]:
    """Render `text`, and keep the HTML or the error for `get_prerendered_html` within the block."""
    result: str | MarkdownLimitError
    try:
        result = render_markdown(text)
    except MarkdownLimitError as error:
        result = error
    token = _results_by_text.set(_results_by_text.get({}) | {text: result})
    try:
        yield
    finally:
        _results_by_text.reset(token)


def get_prerendered_html(text: str) -> str | None:
    """Return None if `text` was not prerendered. Raise MarkdownLimitError if rendering did."""
    result = _results_by_text.get({}).get(text)
    if isinstance(result, MarkdownLimitError):
        raise result
    return result
