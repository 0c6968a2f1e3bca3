"""The LaTeX and HTML converters, checked through the site's Markdown renderer."""

import re

import pytest

from common.markdown.rendering import render_markdown
from problems.packages.formats.markup.html import convert_html
from problems.packages.formats.markup.latex import convert_latex
from tests.factories.external_packages import create_statement_builder


def convert_and_render(convert, source):
    with create_statement_builder(map=b"pixels") as (statement, diagnostics):
        html = render_markdown(convert(source, statement))
    html = re.sub(r"<math.*?</math>", "[formula]", html, flags=re.DOTALL)
    return re.sub(r"(?<=>)\n(?=<)", "", html).strip(), "\n".join(diagnostics.warnings)


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("a\n  b % gone\n c\n\nd", "<p>a b c</p><p>d</p>"),
        (r"<<x>> ``y'' 1--2 \'e \ldots 5\% \$1 \$2", "<p>«x» “y” 1\u20132 é …5% $1 $2</p>"),
        (r"a*b*c a\_b\_c [x](y) <b>", "<p>a*b*c a_b_c [x](y) &lt;b&gt;</p>"),
        (r"\t{\^{} \~{} \textless} \textgreater", "<p><code>^ ~ &lt;</code> &gt;</p>"),
        (r"$$\text{if $x^{2}$ is odd}$$", "<p>[formula]</p>"),
        (r"Figure \ref{fig:b}\label{fig:a}\label{tab:a}\label{fig:b}", "<p>Figure 2</p>"),
        ("1. Not a list", "<p>1. Not a list</p>"),
        (
            r"{\bf a \it b} c \bf{d} e",
            "<p><strong>a <em>b</em></strong> c <strong>d</strong> e</p>",
        ),
        (r"\t{--a\_b \#} \verb|$x$|", "<p><code>--a_b #</code> <code>$x$</code></p>"),
        (r"\texttt{? $l$ $r$}", "<p>? [formula] [formula]</p>"),
        (r"$a_i$1 $$$b$$$ \(c\)", "<p>[formula]1 [formula] [formula]</p>"),
        (r"\begin{align*} a &= 1 \\ b &= 2 \end{align*}", "<p>[formula]</p>"),
        (r"\newcommand{\maxn}{100} at most \maxn.", "<p>at most 100.</p>"),
        ("\\begin{lstlisting}[c]\n a % $\n\\end{lstlisting}", "<pre><code> a % $</code></pre>"),
        (r"\href{https://a.example/b_c}{d}", 'href="https://a.example/b_c"'),
        (r"\url{https://a.example/%20}", 'href="https://a.example/%20"'),
        (r"\includegraphics[scale=2]{./map}", 'src="image-1"'),
        (r"\begin{Input} a \end{Input}", "<h2>Input</h2><p>a</p>"),
        (
            r"\begin{enumerate} \item a \begin{itemize} \item b \end{itemize} \end{enumerate}",
            "<ol><li><p>a</p><ul><li>b</li></ul></li></ol>",
        ),
        (
            r"\begin{tabular}{ccc} \multicolumn{2}{c}{a} & b \\ \hline $|s|$ & | & c \end{tabular}",
            "<th>a</th><th></th><th>b</th></tr></thead><tbody><tr><td>[formula]</td><td>|</td>",
        ),
    ],
)
def test_convert_latex_renders_expected_html(source, html):
    result, warnings = convert_and_render(convert_latex, source)
    assert html in result
    assert not warnings


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("<p>1<n<m, a*b*c, x_1_</p>", "<p>1&lt;n&lt;m, a*b*c, x_1_</p>"),
        (r"<p>$a_i * b_i$, \(c_1\), 5$</p>", "<p>[formula], [formula], 5$</p>"),
        ("a[i](j) 10<sup>9</sup> x<sub>i</sub>", "<p>a[i](j) 10<sup>9</sup> x<sub>i</sub></p>"),
        ("<b>a</b><b>b</b><br>===", "<p><strong>ab</strong><br>\n===</p>"),
        ("one\ntwo", "<p>one<br>\ntwo</p>"),
        ("<pre>  a\n```\nb</pre>", "<pre><code>  a\n```\nb</code></pre>"),
        ("<table><tr><td>a|b</td></tr><tr><td>c</td></tr></table>", "<th>a|b</th>"),
        ("<!--[if mso]>x<![endif]--><script>y</script><o:p>z</o:p>", "<p>z</p>"),
        ('<h3><img src="data:image/png;base64,AAAA"></h3>', 'src="image-1"'),
    ],
)
def test_convert_html_renders_expected_html(source, html):
    result, warnings = convert_and_render(convert_html, source)
    assert html in result
    assert not warnings


@pytest.mark.parametrize(
    ("convert", "source"),
    [
        (convert_latex, "shown % SECRET\n \\textbf{left open"),
        (convert_latex, r"\iffalse SECRET \else shown \fi"),
        (convert_latex, r"\begin{comment} SECRET } \end{comment} shown"),
        (convert_latex, r"\begin{document} shown \end{document} SECRET"),
        (convert_html, '<p style="display:none"><b>SECRET</b></p> shown <!-- SECRET'),
    ],
)
def test_convert_removes_hidden_text(convert, source):
    result, _ = convert_and_render(convert, source)
    assert "shown" in result
    assert "SECRET" not in result


@pytest.mark.parametrize(
    ("convert", "source", "html", "warning"),
    [
        (convert_latex, r"\fancy{kept}", "<p>kept</p>", r"removed: \fancy"),
        (convert_latex, r"a \includegraphics{lost}", "<p>a</p>", "The image lost was removed"),
        (convert_latex, r"\textbf{open", r"\textbf{open", "its source is displayed"),
        (convert_latex, "{" * 3000, "{{{", "its source is displayed"),
        (convert_html, "<b>" * 3000, "&lt;b&gt;", "its source is displayed"),
        (convert_html, '<img src="https://a.example/b.png">', "<a href", "replaced with a link"),
    ],
    ids=["macro", "image", "unclosed", "deep LaTeX", "deep HTML", "remote image"],
)
def test_convert_warns_of_lost_content(convert, source, html, warning):
    result, warnings = convert_and_render(convert, source)
    assert html in result
    assert warning in warnings
