import random

import pytest
from bs4 import BeautifulSoup

from common.markdown.sanitizer import ALLOWED_TAGS
from discussion.rendering import SPOILER_PLACEHOLDER_HTML, fill_spoiler_placeholders, render_post
from tests.factories.discussion import SPOILER_TEXT


@pytest.mark.parametrize(
    "source",
    [
        f"```cpp\n// {SPOILER_TEXT}\n```",
        f"    {SPOILER_TEXT}",
        f"> - item\n>\n>   ```\n>   {SPOILER_TEXT}\n>   ```",
        f"<pre>{SPOILER_TEXT}</pre>",
        f"<details><summary>{SPOILER_TEXT}</summary><pre>x</pre>{SPOILER_TEXT}</details>",
        f"`{SPOILER_TEXT * 6}`",
    ],
)
def test_render_post_redacts_code_and_details(source):
    html, redacted_html = render_post(f"Why `n` and $x^2$?\n\n{source}\n\nThanks")
    assert SPOILER_TEXT in html
    assert SPOILER_TEXT not in redacted_html
    assert all(
        part in redacted_html
        for part in ("<code>n</code>", "<msup>", SPOILER_PLACEHOLDER_HTML, "Thanks")
    )
    assert "Hidden until" in fill_spoiler_placeholders(redacted_html)


def test_render_post_replaces_external_image_with_link():
    local_url = "/pictures/0b0f6c0e-52f4-4a0c-9d55-0c3a1c1f7a11"
    sources = ("https://example.com/a.png", "//example.com/b", "/accounts/logout/", local_url)
    html, redacted_html = render_post(" ".join(f"![pic]({source})" for source in sources))
    soup = BeautifulSoup(html, "html.parser")
    assert [image["src"] for image in soup("img")] == [local_url]
    assert [link["href"] for link in soup("a")] == [sources[0]]
    assert {"nofollow", "ugc", "noreferrer"} <= set(soup.a["rel"])
    assert not redacted_html


def test_render_post_keeps_html_sanitized_for_random_markup():
    fragments = [
        *(
            "<script>x</script>",
            "&lt;script&gt;",
            "<img src=x onerror=y>",
            "<math><mtext>",
            SPOILER_PLACEHOLDER_HTML,
        ),
        *('<a title="</a><script>">t</a>', "![<script>](https://example.com/\"'>)", "</pre>", "`"),
        *("<pre>", "<details>", "</details>", "[a](javascript:x)", "$\\text{<b>}$", "\n\n", "<!--"),
    ]
    generator = random.Random(0)
    for _ in range(60):
        rendered = render_post("".join(generator.choices(fragments, k=8)))
        assert SPOILER_PLACEHOLDER_HTML not in rendered.html
        for tag in BeautifulSoup("".join(rendered), "html.parser")(True):
            assert tag.name in ALLOWED_TAGS - {"img"}
            assert not any(name.startswith("on") for name in tag.attrs)
            assert not tag.get("href", "").startswith("javascript")
        assert "<script" not in "".join(rendered)
