"""Formulas that a statement stores as the output of KaTeX or MathJax."""

import html

import pytest

from common.markdown.rendering import render_markdown
from problems.packages.formats.markup.html import MAX_TAGS, convert_html
from tests.factories.external_packages import create_statement_builder


def build_katex(mathml, glyphs):
    return (
        f'<span class="katex"><span class="katex-mathml">{mathml}</span>'
        f'<span class="katex-html" aria-hidden="true"><span>{glyphs}</span></span></span>'
    )


def build_annotated(tex):
    annotation = f'<annotation encoding="application/x-tex">{html.escape(tex)}</annotation>'
    return build_katex(f"<math><semantics><mi>z</mi>{annotation}</semantics></math>", "z")


def convert_paragraph(source):
    with create_statement_builder() as (statement, diagnostics):
        return convert_html(f"<p>{source}</p>", statement).strip(), list(diagnostics.warnings)


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        (f"has {build_annotated('2')} gates", "has $2$ gates"),
        (build_annotated("a_1<b_1 *\nc"), "$a_1<b_1 * c$"),
        (f'<span class="katex-display">{build_annotated("x^2")}</span>', "$$x^2$$"),
        (build_annotated("a") + build_annotated("b") + "1", r"\(a\)\(b\)1"),
        (
            '<span class="MathJax_Preview">n2</span><span class="MathJax"><span>n2</span></span>'
            '<script type="math/tex">n<n^2</script>',
            "$n<n^2$",
        ),
    ],
)
def test_convert_html_keeps_only_the_tex_source(source, markdown):
    assert convert_paragraph(source) == (markdown, [])
    assert "<math" in render_markdown(markdown)


@pytest.mark.parametrize(
    ("mathml_text", "tex", "glyphs"),
    [
        ("h≤40", r"h \le 40", "h≤40"),
        ("2", "2", "2"),
        ("106", "10^6", "106"),
        (" n \u2212 1 ", "n-1", "n\u22121"),
        ("a+b2", r"\frac{a+b}{2}", "2a+b\u200b"),
        ("(a+b)", "(a+b)", "(a+b)"),
        ("\u2223x\u2223", "|x|", "\u2223x\u2223"),
        ("a≠b", r"a \neq b", "a\ue020=b"),
        ("log\u2061n", r"\log n", "logn"),
        ("a\u20d7", r"\vec{a}", "a"),
    ],
)
def test_convert_html_finds_the_tex_source_when_mathml_tags_were_stripped(mathml_text, tex, glyphs):
    assert convert_paragraph(build_katex(mathml_text + tex, glyphs)) == (f"${tex}$", [])


def test_convert_html_warns_when_a_formula_has_no_tex_source():
    markdown, [warning] = convert_paragraph(build_katex("", "106"))
    assert markdown == "106"
    assert "106 has no TeX source" in warning


def test_convert_html_does_not_count_formulas_towards_the_tag_limit():
    markdown, warnings = convert_paragraph(f"{build_annotated('n')} " * (MAX_TAGS // 10))
    assert (markdown.count("$n$"), warnings) == (MAX_TAGS // 10, [])


def test_add_markdown_restores_tex_and_keeps_the_markdown():
    with create_statement_builder() as (statement, _):
        statement.add_markdown("", f"> **a** & {build_annotated('a<b')}")
    assert statement.text == "> **a** & $a<b$\n"
