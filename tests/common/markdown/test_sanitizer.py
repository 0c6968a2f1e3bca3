import pytest

from common.markdown.rendering import render_markdown

INLINE_MATH = "<math><mi>x</mi></math>"


def render_compact(text):
    return render_markdown(text).replace("\n", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a<script>alert(1)</script><style>*{}</style>", "<p>a</p>"),
        ('<img src="/a.png" onerror="alert(1)">', '<p><img src="/a.png"></p>'),
        ("[a](javascript:alert(1))", '<p><a rel="noopener noreferrer">a</a></p>'),
        ('<span id="x" class="hl-k toast" style="color:red">a</span>', "<p><span>a</span></p>"),
        ('<iframe src="/"></iframe><form action="/">a</form>', "a"),
        ('<math href="javascript:x" id="y"><mi class="z">x</mi></math>', INLINE_MATH),
        ('<math style="position:fixed;color:red"></math>', '<math style="color:red"></math>'),
        ('![$" onerror="x$](/a)', '<p><img alt="$&quot; onerror=&quot;x$" src="/a"></p>'),
        ("\x02formula:0\x03", "<p>formula:0</p>"),
    ],
)
def test_render_markdown_removes_unsafe_markup(text, expected):
    assert render_compact(text) == expected


@pytest.mark.parametrize(
    "text",
    ["if a<b and b>c then", "0<i and j>0", "for 1<p and q>2 x", "a<b and c=1 and d>e", "x<i>y"],
)
def test_render_markdown_escapes_inequalities_that_resemble_tags(text):
    escaped = text.replace("<", "&lt;").replace(">", "&gt;")
    assert render_markdown(f"{text} <b>bold</b>") == f"<p>{escaped} <b>bold</b></p>"
