"""Renders Markdown, with math and highlighted code, as HTML that is safe to embed in a page."""

import functools
import re
from html import escape
from typing import Any

from markdown import Markdown
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from common.i18n import gettext as _

from .formulas import FormulaPostprocessor, FormulaPreprocessor
from .layout import GitHubLayoutPreprocessor
from .limits import MarkdownLimitError, build_nesting_error, check_text_size
from .sanitizer import sanitize_html
from .tree_processors import AttributeLimitProcessor, HtmlTooLargeError, ImageSizeProcessor

MAX_HIGHLIGHTED_CHARS = 10_000  # a longer code block is not highlighted
# An allowlist, since some Pygments lexers are very slow on crafted input.
HIGHLIGHTED_LANGUAGES = re.compile(
    r"c|cpp|c\+\+|py|python3?|java|kotlin|rust|go|js|javascript|pascal|sh|bash|json|yaml|sql"
)


@functools.lru_cache(maxsize=4)  # a text is rendered to validate it, and again to save it
def render_markdown(text: str) -> str:
    """Return sanitized HTML, or raise MarkdownLimitError. This is thread-safe."""
    check_text_size(text)
    try:
        html = _build_converter().convert(text.removeprefix("\ufeff"))
        return sanitize_html(html, block_count=text.count("<") + len(text.splitlines()))
    except HtmlTooLargeError as error:
        message = _("The links or HTML tags expand to too much HTML. Use fewer or shorter ones.")
        raise MarkdownLimitError(message) from error
    except RecursionError as error:
        raise build_nesting_error() from error


def _build_converter() -> Markdown:
    """Return a new converter. Converters are stateful, so `render_markdown` cannot share one."""
    fences = [{"name": "*", "class": "", "format": _highlight_code, "validator": lambda *_: True}]
    converter = Markdown(
        extensions=["tables", "sane_lists"]
        + [f"pymdownx.{name}" for name in ("superfences", "saneheaders", "tilde")],
        extension_configs={
            "tables": {"use_align_attribute": True},
            "pymdownx.superfences": {"custom_fences": fences, "relaxed_headers": True},
            "pymdownx.tilde": {"subscript": False},
        },
    )
    converter.ESCAPED_CHARS += ["$", "<"]
    preprocessor = FormulaPreprocessor(converter)
    # Both run after fenced code is stashed (priority 25); one before raw HTML (20), one after.
    converter.preprocessors.register(preprocessor, "formulas", 24)
    converter.preprocessors.register(GitHubLayoutPreprocessor(converter), "github_layout", 19)
    converter.postprocessors.register(FormulaPostprocessor(preprocessor.formulas), "formulas", 5)
    # Both run after the inline patterns (priority 20), which create the images and links.
    converter.treeprocessors.register(AttributeLimitProcessor(), "attribute_limit", 16)
    converter.treeprocessors.register(ImageSizeProcessor(), "image_size", 15)
    return converter


def _highlight_code(source: str, language: str | None, *_args: Any, **_options: Any) -> str:
    is_short = len(source) <= MAX_HIGHLIGHTED_CHARS
    if language and is_short and HIGHLIGHTED_LANGUAGES.fullmatch(language.lower()):
        lexer = get_lexer_by_name(language, stripnl=False)
        code = highlight(source, lexer, HtmlFormatter(nowrap=True, classprefix="hl-"))
    else:
        code = escape(source)
    return f"<pre><code>{code}</code></pre>"
