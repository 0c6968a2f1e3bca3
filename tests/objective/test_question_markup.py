import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from common.markdown.rendering import render_markdown
from objective.question_markup import render_question_text


def get_visible_text(text):
    html = render_question_text(text).replace("<br>\n", "<br>").replace("</p>\n<p>", "<br><br>")
    html = html.replace("\n", " ").replace("<br>", "\n")
    return BeautifulSoup(html, "html.parser", preserve_whitespace_tags={"p"}).get_text()


@pytest.mark.parametrize(
    "text",
    [
        *["__init__", "_init_", "2**3**2", "2*3*2", "a*b*c", "(*p)*(*q)", "长*宽*高", "**p", "~~x"],
        *["<br>", "<img>", "<b>bold</b>", "<!-- x -->", "vector<int>", "&lt;", "<script>"],
        *["*", "+", ">", ">=", "> 0", ">= -1.5", ">>", "#", "---", "***", "&&", "- 5", "1. x"],
        *["f(*args, **kwargs)", "int **p, **q;", "/* a */", "/** a **/", "**/*.py", "a[i](x)"],
        *[r"C:\\temp\n", r"a\*b\.c", "$a + $b", "echo $x.$y;", "[a]: b", "#include <stdio.h>"],
        "What is printed?\nfor i in range(2):\n    print(i)\nprint(5)",
        "# comment\nif x:\n\n    y = a * b * c\n>>> x\n===",
        "  *\n ***\n*****",
        "* *\n* * *",
        "10. a\n20. b",
        "   42",
        "a   b",
    ],
)
def test_render_question_text_shows_code_as_typed(text):
    assert get_visible_text(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Which is **not** *always* true of `a_b*c*` and ~~this~~?",
        "下列**不正确**的是",
        r"What is $a_1 * b_2 < c$, \(x_i\) or the $n$th? It costs \$5.",
        "$$\n\\sum_{i=1}^n i\n$$",
        "Read this:\n\n```python\ndef __init__(self):\n    return 2**3**2\n```\n\nWhy?",
        "![a plot](/pictures/a_b_c.png) and [the docs](https://example.org/a_b)",
        "| a | b |\n|---|--:|\n| 1 | $x$ |",
        "## Title\n\n- one\n- two\n    - three\n\n1. a\n2. b",
    ],
)
def test_render_question_text_keeps_documented_markdown(text):
    assert render_question_text(text) == render_markdown(text)


@settings(max_examples=150, derandomize=True)
@given(st.lists(st.text("a1_<>&#[]()=/!;\"'", min_size=1, max_size=6), min_size=1, max_size=4))
def test_render_question_text_preserves_generated_code(lines):
    text = "\n  ".join(lines).replace("![", "[").replace("(/", "(")
    assert get_visible_text(text) == text


def test_render_question_text_returns_preformatted_text_past_markdown_limits():
    text = "<b>\n" * 5001
    assert render_question_text(text) == "<pre>" + "&lt;b&gt;\n" * 5001 + "</pre>"
