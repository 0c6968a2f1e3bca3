import re

import pytest

from common.markdown.rendering import render_markdown

INLINE_MATH = "<math><mi>x</mi></math>"
BLOCK_MATH = '<math display="block"><mi>x</mi></math>'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$x$", INLINE_MATH),
        ("$ x $", INLINE_MATH),
        (r"\(x\)", INLINE_MATH),
        ("$$$x$$$", INLINE_MATH),
        ("$$$x$$$$$$x$$$", INLINE_MATH + INLINE_MATH),
        ("$x$$x$", INLINE_MATH + INLINE_MATH),
        ("设$x$为", f"设{INLINE_MATH}为"),
        ("$5 for $x$", f"$5 for {INLINE_MATH}"),
        ("**$x$**", f"<strong>{INLINE_MATH}</strong>"),
        ("$$x$$", BLOCK_MATH),
        ("$$\r\nx\r\n\r\n$$", BLOCK_MATH),
        (r"\[x\]", BLOCK_MATH),
        ("$$$$$$x$$$$$$", BLOCK_MATH),
        (r"\$x\$", "$x$"),
        ("`$x$` $x$", f"<code>$x$</code> {INLINE_MATH}"),
        (r"$\nosuch{<b>}$", r'<code class="latex-error">$\nosuch{&lt;b&gt;}$</code>'),
        (r"$\def\a{b}\a$", r'<code class="latex-error">$\def\a{b}\a$</code>'),
        ("a vector<int>, 1~n or 2~m", "a vector&lt;int&gt;, 1~n or 2~m"),
        ("#include", "#include"),
    ],
)
def test_render_markdown_renders_inline_syntax(text, expected):
    assert render_markdown(text) == f"<p>{expected}</p>"


@pytest.mark.parametrize("text", ["$5 and $6", "$5-$6", "5$ or 6$", "5 $ or 6 $", "$5, paid in $"])
def test_render_markdown_keeps_currency_signs(text):
    assert render_markdown(text) == f"<p>{text}</p>"


def test_render_markdown_ignores_markdown_syntax_in_formula():
    html = render_markdown("$$\n\\begin{cases} a_1 * b_2 * c \\\\\n- d \\end{cases}\n$$")
    assert html.count("<mtr>") == 2
    assert "text-align:left" in html
    assert not re.search("<em>|<li>", html)


@pytest.mark.parametrize(
    ("text", "equivalent"),
    [
        (r"Limits: ~1 \le N \le 10^5~.", r"Limits: $1 \le N \le 10^5$."),
        ("~N~ and ~a_i~, the ~i~th (~|S|~)", "$N$ and $a_i$, the $i$th ($|S|$)"),
        ("设~n~为, số ~1 ≤ k~", "设$n$为, số $1 ≤ k$"),
        (r"~ a \le b ~ and ~x~/~y~", r"$a \le b$ and $x$/$y$"),
        ('**~n~**, "~S~", ~a, b~ and (~x~)~y~', '**$n$**, "$S$", $a, b$ and ($x$)$y$'),
        ("~5 minutes for ~n~", r"\~5 minutes for $n$"),
        ("~~old~~ ~n~ `~m~`", "<del>old</del> $n$ `~m~`"),
        (r"$\large n$ $a+{\Huge b}$", "$n$ $a+{b}$"),
        (r"$\text{if $a_1$ is max_n}$", r"$\text{if }{a_1}\text{ is max\_n}$"),
        (r"$$\begin{split}a&=b\cr&=c\end{split}$$", r"$$\begin{aligned}a&=b\\&=c\end{aligned}$$"),
    ],
)
def test_render_markdown_reads_formula(text, equivalent):
    assert render_markdown(text) == render_markdown(equivalent)
    assert "<math" in render_markdown(text)


@pytest.mark.parametrize(
    "latex",
    [
        *(r"\color{#ff0000}a", r"\textcolor{#00FF00}{a}", r"\sum_{\substack{a\\b}}", r"a\tag{1}"),
        *(r"\lcm(a,b)\xor c", r"\hbox{a}\textnormal{b}", r"\Q\dotsc\pmb{a}", r"\textasciitilde"),
    ],
)
def test_render_markdown_converts_katex_command(latex):
    assert render_markdown(f"${latex}$").startswith("<p><math>")


@pytest.mark.parametrize(
    "text",
    [
        *("1~n or 2~m", "H~2~O", "~5 to ~10", "1 ~ 10^5 and 2 ~ 10^9", "~/a:~/b", "好~再见~"),
        *("http://a/~b/~c", "(~a) or (~b)", "about ~x or ~y"),
        *("a[1]~a[n], b[1]~b[n]", "A[0]~A[n-1] in 1~n", "f(1)~f(n) and g(1)~g(n)"),
        *("'a'~'z', 'A'~'Z'", "'~' is water; print '~'", "~a|~b and ~x+~y", "a_1 ~a_n, b_1~b_n"),
        "a<sub>1</sub>~a<sub>n</sub> and b<sub>1</sub>~b<sub>n</sub>",
    ],
)
def test_render_markdown_keeps_tildes_in_prose(text):
    assert render_markdown(text) == f"<p>{text}</p>"


def test_render_markdown_keeps_ranges_between_emphasized_bounds():
    expected = "<p><strong>1</strong>~<strong>9</strong> or <em>a</em>~<em>z</em></p>"
    assert render_markdown("**1**~**9** or *a*~*z*") == expected


@pytest.mark.parametrize(
    ("text", "expected_parts"),
    [
        ("|a|b|\n|--|--|\n|x|$1|\n|y|$|", ["<td>$1</td>", "<td>y</td>", "<td>$</td>"]),
        ("|a|b|\n|--|--|\n|5$|6$|", ["<td>5$</td>", "<td>6$</td>"]),
        ("|$|US$|\n|--|--|\n|~a|b~|", ["<th>$</th>", "<th>US$</th>", "<td>~a</td>"]),
        ("> a|b\n> --|--\n> x|$1\n> y|2$", ["<td>$1</td>", "<td>2$</td>"]),
        ("|a|b|\n|--|--|\n|$1|$x$|", ["<td>$1</td>", "<td><math><mi>x</mi></math></td>"]),
        ("|a|b|\n|--|--|\n|$|S|$|$|T|$|", ["<mi>S</mi>", "<mi>T</mi>", "</math></td>\n<td><math>"]),
        ("- costs $1\n- costs 2$", ["<li>costs $1</li>", "<li>costs 2$</li>"]),
        ("## In US$\nor CA$", ["<h2>In US$</h2>", "<p>or CA$</p>"]),
        ("$a\n- b$", ["<mi>a</mi>", "<mi>b</mi>"]),
    ],
)
def test_render_markdown_ends_formula_within_its_block(text, expected_parts):
    html = render_markdown(text)
    assert [part for part in expected_parts if part not in html] == []
