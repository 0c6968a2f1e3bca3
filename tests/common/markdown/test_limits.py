import pytest

from common.markdown.limits import MAX_MARKDOWN_CHARS, MarkdownLimitError
from common.markdown.rendering import render_markdown


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("a" * (MAX_MARKDOWN_CHARS + 1), "100,000 characters"),
        ("a\n" * 6000, "5,000 lines"),
        ("> " * 500 + "a", "20 deep"),
        ("".join("  " * depth + "- a\n" for depth in range(30)), "20 deep"),
        ("[a](" * 5000, "too many links"),
        ("[" * 5000 + "]" * 5000, "open brackets"),
        ("|a" * 500 + "\n" + "|-" * 500 + "\n" + "|a\n" * 500, "20,000 cells"),
    ],
    ids=["length", "lines", "quotes", "lists", "links", "brackets", "cells"],
)
def test_render_markdown_names_exceeded_limit(text, expected_error):
    with pytest.raises(MarkdownLimitError, match=expected_error):
        render_markdown(text)


@pytest.mark.parametrize(
    "text",
    [
        f"[a]: /{'b' * 50_000}\n\n" + "[a] " * 100,
        "<div><p>" + "".join(f"<b x={n}>" for n in range(500)) + "</p><p>x" * 5000 + "</b></div>",
        f'<div><p><a title="{"t" * 50_000}">' + "</p><p>x" * 5000 + "</a></div>",
    ],
    ids=["reference links", "unclosed tags", "unclosed link"],
)
def test_render_markdown_rejects_text_that_expands_excessively(text):
    with pytest.raises(MarkdownLimitError, match="too much HTML"):
        render_markdown(text)


def test_render_markdown_accepts_long_formatted_text():
    html = render_markdown("**a** *b* `c` <u>d</u> [e](https://example.org/e)\n\n" * 1000)
    assert html.count("<strong>") == 1000
