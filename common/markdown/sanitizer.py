"""The allowlist of HTML and MathML for rendered Markdown."""

import re

import nh3

from .tree_processors import check_reopened_tags

MATHML_TAGS = set(
    re.findall(
        r"\w+",
        "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts ms "
        "mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover",
    )
)
MATHML_ATTRIBUTES = set(
    re.findall(
        r"\w+",
        "accent accentunder columnspan depth display displaystyle form height largeop "
        "linethickness lspace mathvariant maxsize minsize movablelimits notation rowspan rspace "
        "scriptlevel stretchy style symmetric voffset width",
    )
)
# The CSS that math-core emits for alignment, rules and \color. No positioning or backgrounds.
MATHML_STYLES = {"color", "text-align", "justify-items", "width", "margin-left"} | {
    f"{prefix}-{side}"
    for prefix in ("border", "padding")
    for side in ("top", "right", "bottom", "left")
}
ALLOWED_TAGS = (nh3.ALLOWED_TAGS - {"header", "footer", "nav", "map", "area"}) | MATHML_TAGS
ALLOWED_CLASS = re.compile(r"hl-\w+( hl-[\w-]+)*|latex-error|menclose-\w+")
# Group 1 is the tag name. Group 2 is the rest of the tag, and matches only if it is well-formed.
START_TAG = re.compile(
    r"""<([A-Za-z]\w*+)(
        (?:\s++(?:[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)|open\b|reversed\b))*+\s*+/?>
    )?""",
    re.VERBOSE,
)
TAGS_WITHOUT_END_TAG = {
    *("br", "hr", "img", "wbr", "col", "li", "tr", "td", "th", "mspace", "mprescripts")
}


def sanitize_html(html: str, *, block_count: int) -> str:
    """Return `html` with only the allowed tags and attributes, or raise HtmlTooLargeError.

    `block_count` is an upper bound on the number of block elements.
    """
    html = _escape_false_tags(html)
    check_reopened_tags(((tag[1], tag[0]) for tag in START_TAG.finditer(html)), block_count)
    attributes = {tag: set(names) for tag, names in nh3.ALLOWED_ATTRIBUTES.items()}
    attributes |= dict.fromkeys(MATHML_TAGS, MATHML_ATTRIBUTES)
    attributes |= {"span": {"class"}, "code": {"class"}, "mrow": MATHML_ATTRIBUTES | {"class"}}
    return nh3.clean(
        html,
        tags=ALLOWED_TAGS,
        attributes=attributes,
        attribute_filter=_filter_attribute,
        filter_style_properties=MATHML_STYLES,
        url_schemes={"http", "https", "mailto"},
    )


def _escape_false_tags(html: str) -> str:
    """Escape text such as `vector<int>` and `a<b and b>c`, which nh3 would remove as tags."""
    tag_names = TAGS_WITHOUT_END_TAG | set(re.findall(r"</(\w+)", html.lower()))
    return START_TAG.sub(
        lambda tag: tag[0] if tag[2] and tag[1].lower() in tag_names else f"&lt;{tag[0][1:]}", html
    )


def _filter_attribute(_tag: str, attribute: str, value: str) -> str | None:
    return value if attribute != "class" or ALLOWED_CLASS.fullmatch(value) else None
