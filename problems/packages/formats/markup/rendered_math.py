"""Restores the TeX source of formulas that were pasted as the output of KaTeX or MathJax 2.

KaTeX emits three copies of each formula: MathML, an annotation with the source, and glyphs.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate

from common.i18n import gettext as _

CONTAINER_TAG_PATTERN = re.compile(r"<(/?)(?:span|div)\b([^<>]*+)>", re.IGNORECASE)
CLASS_ATTRIBUTE_PATTERN = re.compile(r"""\bclass\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
TAG_PATTERN = re.compile(r"</?[A-Za-z][^<>]*+>")
TEX_ANNOTATION_PATTERN = re.compile(r"<annotation\b[^<>]{0,100}x-tex[^<>]*+>([^<]*+)")
MATHJAX_SCRIPT_PATTERN = re.compile(
    r"<script\b[^<>]{0,200}?math/tex([^<>]*+)>(.{0,4000}?)</script>", re.S
)
MATHJAX_CLASSES = {
    *("MathJax", "MathJax_Preview", "MathJax_Display", "MathJax_CHTML", "MJXc-display"),
    *("MathJax_SVG", "MathJax_SVG_Display"),
}
KATEX_CLASSES = {"katex", "katex-display"}
# Before such text, a closing dollar would be parsed as a currency sign or as half of `$$`.
AMBIGUOUS_CONTINUATION_PATTERN = re.compile(
    r"""(?:</?span>){0,9}(?:[\d$]|<span class=["']?katex)"""
)


def restore_tex(source: str, add_warning: Callable[[str], None], *, is_html: bool) -> str:
    """`source` is HTML if `is_html`, and otherwise Markdown that may contain HTML."""

    def format_formula(tex: str, is_block: bool, end: int) -> str:
        tex = " ".join(tex.split())
        tex = html.escape(tex, quote=False) if is_html else tex
        if is_block:
            return rf"\[{tex}\]" if "$" in tex else f"$${tex}$$"
        is_ambiguous = "$" in tex or AMBIGUOUS_CONTINUATION_PATTERN.match(source, end)
        return rf"\({tex}\)" if is_ambiguous else f"${tex}$"

    def replace_katex(start: int, end: int) -> str:
        element = source[start:end]
        if tex := _extract_tex(element):
            return format_formula(tex, "katex-display" in element.partition(">")[0], end)
        glyphs = _get_class_text(element, "katex-html") or _get_text(element)
        add_warning(
            _("The formula %(text)s has no TeX source. Check the statement.", text=glyphs[:50])
        )
        return html.escape(glyphs)

    if MATHJAX_SCRIPT_PATTERN.search(source):
        source = _replace_elements(source, MATHJAX_CLASSES, lambda start, end: "")
        source = MATHJAX_SCRIPT_PATTERN.sub(
            lambda script: format_formula(script[2], "display" in script[1], script.end()), source
        )
    return _replace_elements(source, KATEX_CLASSES, replace_katex) if "katex" in source else source


def _replace_elements(
    source: str, classes: set[str], get_replacement: Callable[[int, int], str]
) -> str:
    parts, copied_end = [], 0
    for start, end in _find_elements(source, classes):
        parts += [source[copied_end:start], get_replacement(start, end)]
        copied_end = end
    return "".join([*parts, source[copied_end:]])


def _find_elements(source: str, classes: set[str]) -> Iterator[tuple[int, int]]:
    """Yield the bounds of the outermost elements that have one of `classes`.

    This scans the text, because a parser would rewrite the surrounding Markdown, and because
    rendered formulas alone can exceed the limit on parsed tags.
    """
    start = depth = 0
    for tag in CONTAINER_TAG_PATTERN.finditer(source):
        if depth:
            depth += -1 if tag[1] else 1
            if not depth:
                yield start, tag.end()
        elif (attribute := CLASS_ATTRIBUTE_PATTERN.search(tag[2])) and classes.intersection(
            "".join(attribute.groups("")).split()
        ):
            start, depth = tag.start(), 1


def _get_text(markup: str) -> str:
    return html.unescape(TAG_PATTERN.sub("", markup)).replace("\u200b", "").strip()


def _get_class_text(markup: str, class_name: str) -> str:
    start, end = next(_find_elements(markup, {class_name}), (0, 0))
    return _get_text(markup[start:end])


def _extract_tex(element: str) -> str:
    if annotation := TEX_ANNOTATION_PATTERN.search(element):
        return html.unescape(annotation[1]).strip()
    glyphs = _get_class_text(element, "katex-html")
    return glyphs and _strip_mathml_text(_get_class_text(element, "katex-mathml"), glyphs)


def _strip_mathml_text(text: str, glyphs: str) -> str:
    """Return the TeX in `text`, where an editor that strips tags has put the MathML text before it.

    The MathML is the prefix whose characters best match `glyphs`, which may be in another order.
    """
    unmatched_counts = Counter(glyphs)

    def get_match_score(char: str) -> int:
        if unmatched_counts[char] > 0 and not char.isspace():
            unmatched_counts[char] -= 1
            return 1
        # Accents, invisible operators and tall delimiters are in the MathML but are not glyphs.
        is_mathml_only = char not in glyphs and (not char.isascii() or char in ")]}")
        return 0 if is_mathml_only or char.isspace() else -1

    scores = list(accumulate(map(get_match_score, text), initial=0))
    return text[max(range(len(scores)), key=lambda length: (scores[length], length)) :].strip()
