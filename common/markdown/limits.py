"""Beyond these limits, Python-Markdown's time or stack use grows much faster than the text."""

import re
from itertools import accumulate

from common.i18n import gettext as _

MAX_MARKDOWN_CHARS = 100_000
MAX_LINES = 5_000
MAX_NESTING = 20
MAX_TABLE_CELLS = 20_000
MAX_LINK_SCAN_CHARS = 3_000_000  # the sum, over paragraphs, of link scans times characters


class MarkdownLimitError(ValueError):
    """The text exceeds a limit. The message is written for its author."""


def check_text_size(text: str) -> None:
    if len(text) > MAX_MARKDOWN_CHARS:
        limit = f"{MAX_MARKDOWN_CHARS:,}"
        raise MarkdownLimitError(_("The text can have at most %(limit)s characters.", limit=limit))
    if len(text.splitlines()) > MAX_LINES:
        limit = f"{MAX_LINES:,}"
        raise MarkdownLimitError(_("The text can have at most %(limit)s lines.", limit=limit))
    paragraphs = re.split(r"\n\n|\r\n\r\n", text)
    scanned_chars = sum(_count_link_scans(paragraph) * len(paragraph) for paragraph in paragraphs)
    if scanned_chars > MAX_LINK_SCAN_CHARS:
        raise MarkdownLimitError(_("A paragraph has too many links or open brackets. Split it up."))


def _count_link_scans(paragraph: str) -> int:
    """Return how many times the parser may scan `paragraph` for the end of a link."""
    steps = (1 if bracket == "[" else -1 for bracket in re.findall(r"[][]", paragraph))
    depths = accumulate(steps, lambda depth, step: max(0, depth + step), initial=0)
    return paragraph.count("](") + max(depths)


def build_nesting_error() -> MarkdownLimitError:
    message = _("Lists, quotes and emphasis can nest at most %(limit)s deep.", limit=MAX_NESTING)
    return MarkdownLimitError(message)
