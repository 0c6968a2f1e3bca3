from importlib import import_module

import pytest
from django.apps import apps

from objective.question_markup import render_question_text
from tests.factories.papers import SINGLE_CHOICE_QUESTION, build_options, load_questions

migration = import_module("objective.migrations.0007_convert_question_html")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2<sup>10</sup>", "<mtext>10</mtext></msup>"),
        ("H<sub>2</sub>O", "<mtext>2</mtext></msub></math>O"),
        ("The <u>old</u> man", "<munder"),
        ("It is <b>not</b> <code>a&lt;b</code>", "is <strong>not</strong> <code>a&lt;b</code>"),
        ("one<br>two", "one<br>\ntwo"),
        (r"2\*3\*4 &lt; 25", "<p>2*3*4 &lt; 25</p>"),
        (r"\*p\*", "<code>*p*</code>"),
        ('<img src="/a_b.png" width="9">', 'src="/a_b.png"'),
        ("Run:<pre>if a:\n    b()</pre>", "<pre><code>if a:\n    b()</code></pre>"),
        ("<table><tr><td>a</td></tr><tr><td>1</td></tr></table>", "<td>1</td>"),
    ],
)
def test_convert_text_keeps_formatting(text, expected):
    assert expected in render_question_text(migration.convert_text(text))


@pytest.mark.parametrize(
    "text",
    [
        *("__init__", "2**3**2", "<br>", "<img>", "vector<int> a", "f(&a, &b);", r"a\.b\\n"),
        *("`<b>x</b> &lt;`", r"$a \* b$", "```\n<b>x</b>\n```", "Run:\n\n    <b>x</b>\n"),
    ],
)
def test_convert_text_keeps_code(text):
    assert migration.convert_text(text) == text


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [("Which is largest?", "**x**"), ("Which HTML is bold?", "<b>x</b>")],
)
def test_migration_converts_options_unless_question_is_about_html(paper, prompt, expected):
    load_questions(
        paper,
        [SINGLE_CHOICE_QUESTION | {"prompt": prompt, "options": build_options("<b>x</b>", "y")}],
    )
    migration.convert_questions(apps, None)
    assert paper.questions.get().options[0] == {"key": "A", "text": expected}
