"""Converts the HTML that other judges' rich-text editors produce to Markdown."""

import re
import warnings
from base64 import b64decode
from typing import Any

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from markdownify import ATX, MarkdownConverter

from problems.packages.formats.markup.markdown_syntax import escape_markdown, format_code_block
from problems.packages.formats.markup.rendered_math import restore_tex
from problems.packages.formats.markup.statement import StatementBuilder

MAX_CHARS = 500_000  # excluding embedded images
MAX_TAGS = 10_000
FORMULA_PATTERN = re.compile(
    r"(\$\$[^$]++\$\$|\$[^$\n]++\$|\\\((?:[^\\]|\\[^()])++\\\)|\\\[(?:[^\\]|\\[^][])++\\\])"
)
DATA_URL_PATTERN = re.compile(r"data:image/[\w.+-]++;base64,([\w+/=\s]++)")
# A `<` that does not start a tag, as in `1<n<m`.
LITERAL_LESS_THAN_PATTERN = re.compile(r"<(?!/?[A-Za-z][\w:-]*+(?:\s[^<>]*+)?/?>)")
# Microsoft Word splits a bold phrase into adjacent elements, which Markdown cannot represent.
ADJACENT_EMPHASIS_PATTERN = re.compile(r"</(b|strong|i|em)><\1\b[^<>]*+>")
COMMENT_PATTERN = re.compile(r"<!--.*?(?:-->|\Z)|<(?:!\[|!DOCTYPE|\?xml)[^<>]*+>", re.DOTALL)

warnings.filterwarnings("ignore", category=UnusualUsageWarning)  # for text that is only a URL


def convert_html(source: str, statement: StatementBuilder) -> str:
    """Return Markdown. Images and warnings are added to `statement`."""
    base64_by_url: dict[str, str] = {}

    def extract_data_url(match: re.Match[str]) -> str:
        base64_by_url[url := f"embedded:{len(base64_by_url)}"] = match[1]
        return url

    source = COMMENT_PATTERN.sub("", DATA_URL_PATTERN.sub(extract_data_url, source))
    source = restore_tex(source, statement.add_warning, is_html=True)
    if len(source) > MAX_CHARS or source.count("<") > MAX_TAGS:
        return statement.format_unconverted(source[:MAX_CHARS])
    html = ADJACENT_EMPHASIS_PATTERN.sub("", LITERAL_LESS_THAN_PATTERN.sub("&lt;", source))
    try:
        soup = BeautifulSoup(html, "html.parser")
        for element in soup.find_all(style=re.compile(r"display: ?none")):
            element.clear()
        if not soup.find():  # plain text, in which line breaks are significant
            soup = BeautifulSoup(re.sub(r"(?<!\n)\n(?!\n)", "<br>", html.strip()), "html.parser")
        markdown: str = _HtmlConverter(statement, base64_by_url).convert_soup(soup)
    except (RecursionError, ValueError, ParserRejectedMarkup):
        return statement.format_unconverted(source)
    return re.sub(r"\n(?:[ \xa0]*+\n){2,}", "\n\n", markdown)


def decode_base64_image(text: str) -> bytes:
    """Return no bytes if `text` is invalid."""
    try:
        return b64decode(text + "==")
    except ValueError:
        return b""


class _HtmlConverter(MarkdownConverter):
    def __init__(self, statement: StatementBuilder, base64_by_url: dict[str, str]) -> None:
        super().__init__(
            heading_style=ATX,
            bullets="-",
            sub_symbol="<sub>",
            sup_symbol="<sup>",
            table_infer_header=True,
        )
        self._statement = statement
        self._base64_by_url = base64_by_url

    def escape(self, text: str, parent_tags: Any) -> str:
        parts = FORMULA_PATTERN.split(text)
        parts[::2] = map(escape_markdown, parts[::2])  # the odd indexes are formulas
        return "".join(parts)

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        url = str(el.get("src", ""))
        if content := decode_base64_image(self._base64_by_url.pop(url, "")):
            return self._statement.add_embedded_image(content)
        return self._statement.resolve_image(url)

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        return format_code_block(text.replace("\xa0", " ")) if text.strip() else ""
