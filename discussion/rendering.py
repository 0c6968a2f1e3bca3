"""Renders posts: the same Markdown as problem statements, with spoilers and no external images."""

import re
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from common.markdown.limits import MarkdownLimitError
from common.markdown.rendering import render_markdown

MAX_HTML_CHARS = 350_000  # enough for a maximum-length post of highlighted code
MAX_INLINE_CODE_CHARS = 80  # longer inline code is a spoiler, like a code block
LOCAL_IMAGE_URL_PATTERN = re.compile(r"/pictures/[0-9a-f-]{36}")
# Stored in `Post.redacted_html`. The sanitizer removes this class, so a user cannot forge it.
SPOILER_PLACEHOLDER_CLASS = "veil"
SPOILER_PLACEHOLDER_HTML = f'<span class="{SPOILER_PLACEHOLDER_CLASS}"></span>'


class RenderedPost(NamedTuple):
    html: str
    redacted_html: str  # empty if there is nothing to redact


def render_text(text: str) -> str:
    try:
        return render_markdown(text)
    except MarkdownLimitError as error:
        raise ValidationError(str(error)) from error


def render_post(text: str) -> RenderedPost:
    if len(html := render_text(text)) > MAX_HTML_CHARS:
        raise ValidationError(_("The post is too large. Use less code, math or tables."))
    soup = BeautifulSoup(html, "html.parser")
    for image in soup.find_all("img"):
        if not LOCAL_IMAGE_URL_PATTERN.fullmatch(str(image.get("src"))):
            image.replace_with(_build_image_link(soup, image))
    for link in soup.find_all("a"):
        link["rel"] = "nofollow ugc noopener noreferrer"
    full_html = str(soup)
    spoilers = [
        tag for tag in soup.find_all(["pre", "details", "code"]) if _is_spoiler_element(tag)
    ]
    for tag in spoilers:
        tag.replace_with(soup.new_tag("span", attrs={"class": SPOILER_PLACEHOLDER_CLASS}))
    return RenderedPost(full_html, str(soup) if spoilers else "")


def fill_spoiler_placeholders(redacted_html: str) -> SafeString:
    """Replace each stored placeholder with a notice in the active language."""
    placeholder = render_to_string("discussion/partials/inline_spoiler_placeholder.html").strip()
    return mark_safe(redacted_html.replace(SPOILER_PLACEHOLDER_HTML, placeholder))


def _build_image_link(soup: BeautifulSoup, image: Tag) -> Tag | str:
    """Build a link to replace `image`. Loading it would tell its host who reads the post."""
    url = str(image.get("src", ""))
    label = str(image.get("alt") or url)
    if image.find_parent("a") or not url.startswith(("http://", "https://")):
        return label
    return soup.new_tag("a", href=url, string=label)


def _is_spoiler_element(tag: Tag) -> bool:
    return tag.name != "code" or len(tag.get_text()) > MAX_INLINE_CODE_CHARS
