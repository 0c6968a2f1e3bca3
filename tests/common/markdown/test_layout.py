import pytest

from common.markdown.rendering import render_markdown

INLINE_MATH = "<math><mi>x</mi></math>"


def render_compact(text):
    return render_markdown(text).replace("\n", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Do:\n- a\n- b", "<p>Do:</p><ul><li>a</li><li>b</li></ul>"),
        ("- a\n  - b\n- c", "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"),
        ("- a\n    - b\n- c", "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"),
        ("1) a\n   * b\n2) c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>"),
        ("- a\n1. b", "<ul><li>a</li></ul><ol><li>b</li></ol>"),
        ("- a\n\n  b\n- c", "<ul><li><p>a</p><p>b</p></li><li><p>c</p></li></ul>"),
        ("- a\n---", "<ul><li>a</li></ul><hr>"),
        ("- a\n## B", "<ul><li>a</li></ul><h2>B</h2>"),
        ("at most\n100. Then", "<p>at most100. Then</p>"),
        ("> Do:\n> - a", "<blockquote><p>Do:</p><ul><li>a</li></ul></blockquote>"),
        ("Say:\n```\n- $x$ <b>\n```", "<p>Say:</p><pre><code>- $x$ &lt;b&gt;</code></pre>"),
        ("```text line-numbers\na\n```", "<pre><code>a</code></pre>"),
        ("1. a\n   ```\n   b\n   ```", "<ol><li><p>a</p><pre><code>b</code></pre></li></ol>"),
        ("    $x$", "<pre><code>$x$</code></pre>"),
        ("\ufeff# A", "<h1>A</h1>"),
    ],
)
def test_render_markdown_accepts_github_block_syntax(text, expected):
    assert render_compact(text) == expected


def test_render_markdown_reads_table_with_formulas_directly_after_paragraph():
    html = render_compact("Limits:\n| n | size |\n|---|--:|\n| $x$ | $|S|$ |\n## Next")
    assert html.startswith("<p>Limits:</p><table>")
    assert f'<td>{INLINE_MATH}</td><td align="right"><math>' in html
    assert html.count("|</mo>") == 2
    assert html.endswith("</table><h2>Next</h2>")
