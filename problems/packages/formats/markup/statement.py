"""Builds a Markdown statement from sections, and collects the images that it uses."""

import html
import re
from collections.abc import Collection, Iterable, Mapping
from urllib.parse import unquote

from markdown.util import BLOCK_LEVEL_ELEMENTS

from common.i18n import gettext as _
from problems.packages.files import PackageFile, normalize_path
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.markup.markdown_syntax import format_code_block
from problems.packages.formats.markup.rendered_math import restore_tex

RASTER_EXTENSIONS = (".png", ".jpg", ".jpeg", ".gif", ".webp")
VECTOR_EXTENSIONS = (".pdf", ".eps", ".svg", ".mp")
MAX_EXAMPLE_BYTES = 16 * 1024
MAX_EXAMPLES = 20
ENGLISH_LANGUAGE_CODES = ("", "en", "english")
# A Markdown image or an <img> tag.
IMAGE_PATTERN = re.compile(
    r"""!\[(?P<label>[^][\n]*+)\]\((?P<url>[^()\s]++)[^()\n]*+\)
    | <img(?P<before>\s[^<>]{0,500}?)(?<![\w-])src\s*+=\s*+
      (?P<src>"[^"<>]++"|'[^'<>]++'|[^\s"'<>]++)(?P<after>[^<>]*+)>""",
    re.VERBOSE | re.IGNORECASE,
)
MARKDOWN_LINK_PATTERN = re.compile(r"(?P<is_image>!?)\[(?P<label>.*)\]\((?P<url>.*)\)")
HTML_BLOCK_PATTERN = re.compile(rf"<(?:{'|'.join(BLOCK_LEVEL_ELEMENTS)})[\s>]", re.IGNORECASE)


class StatementBuilder:
    """Builds a statement's Markdown and collects its images.

    `available_files` has the files that the statement may refer to, by their original URLs. Only
    the displayed images are copied to `images`, under placeholder URLs.
    """

    def __init__(
        self, context: ReaderContext, file_name: str, available_files: Mapping[str, PackageFile]
    ) -> None:
        self.images: dict[str, PackageFile] = {}
        self._context = context
        self._file_name = file_name
        self._available_files = available_files
        self._url_by_image: dict[PackageFile, str] = {}
        self._sections: list[str] = []

    @property
    def text(self) -> str:
        text = "\n\n".join(self._sections).replace("\0", "")
        return text.encode(errors="replace").decode() + "\n" if text else ""

    def add_section(self, heading: str, markdown: str) -> None:
        """Append `markdown`, whose images have already been resolved."""
        if markdown := markdown.strip():
            self._context.budget.consume_statement_chars(len(markdown))
            self._sections.append(f"## {heading}\n\n{markdown}" if heading else markdown)

    def add_markdown(self, heading: str, markdown: str) -> None:
        """Append another judge's Markdown, after resolving its images and rendered formulas."""
        markdown = restore_tex(markdown, self.add_warning, is_html=False)
        # Markdown is not parsed inside an HTML block, whereas a tag works everywhere.
        has_html_block = HTML_BLOCK_PATTERN.search(markdown)

        def replace_image(match: re.Match[str]) -> str:
            url = match["url"] or html.unescape(match["src"].strip("\"'"))
            link = self.resolve_image(url, match["label"] or "")
            attributes = f"{match['before'] or ''} {match['after'] or ''}".strip(" /\n")
            return _convert_link_to_html(link, attributes) if has_html_block or attributes else link

        self.add_section(heading, IMAGE_PATTERN.sub(replace_image, markdown))

    def add_examples(self, examples: Iterable[Mapping[str, str]]) -> None:
        """Add a section for each of `examples`, which map labels such as "Input" to texts."""
        for number, example in zip(range(1, MAX_EXAMPLES + 1), examples, strict=False):
            blocks = [
                f"**{label}**{format_code_block(text)}" for label, text in example.items() if text
            ]
            self.add_section(f"Example {number}", "".join(blocks))

    def resolve_image(self, url: str, label: str = "") -> str:
        """Return the Markdown for the image at `url`, which in LaTeX may omit its extension."""
        paths = (normalize_path(url) + extension for extension in ("", *RASTER_EXTENSIONS))
        file = next(filter(None, map(self._available_files.get, (url, unquote(url), *paths))), None)
        if file and not file.name.lower().endswith(VECTOR_EXTENSIONS):
            return self._add_image(file, label)
        if re.fullmatch(r"https?://[^\s()<>]+", url):
            message = _(
                "The image %(url)s is on another site, so it was replaced with a link.",
                url=url[:100],
            )
            self.add_warning(message)
            return f"[{label or 'Image'}]({url})"
        message = _(
            "The image %(url)s was removed, because it is missing or is a vector graphic.",
            url=url[:100],
        )
        self.add_warning(message)
        return ""

    def add_embedded_image(self, content: bytes) -> str:
        return self._add_image(self._context.create_temp_file(_("embedded image"), content))

    def format_unconverted(self, source: str) -> str:
        """Return `source` as a code block, with a warning. This is the converters' fallback."""
        self.add_warning(
            _("The statement is too long or too complex to convert, so its source is displayed.")
        )
        return format_code_block(source)

    def add_warning(self, message: str) -> None:
        self._context.add_warning(self._file_name, message)

    def _add_image(self, file: PackageFile, label: str = "") -> str:
        url = self._url_by_image.setdefault(file, f"image-{len(self._url_by_image) + 1}")
        self.images[url] = file
        return f"![{label}]({url})"


def _convert_link_to_html(markdown_link: str, image_attributes: str) -> str:
    if not (link := MARKDOWN_LINK_PATTERN.fullmatch(markdown_link)):
        return markdown_link
    label, url = html.escape(link["label"]), html.escape(link["url"])
    if not link["is_image"]:
        return f'<a href="{url}">{label}</a>'
    attributes = f'src="{url}"', label and f'alt="{label}"', image_attributes
    return f"<img {' '.join(filter(None, attributes))}>"


def choose_statement_language(languages: Collection[str], context: ReaderContext) -> str:
    """Return the one statement language to import: English, or else the first by code."""
    language = min(
        languages, key=lambda code: (code not in ENGLISH_LANGUAGE_CODES, code), default=""
    )
    if skipped_languages := sorted(set(languages) - {language}):
        message = _(
            "Only one statement is imported. These languages were skipped: %(names)s.",
            names=", ".join(skipped_languages[:10]),
        )
        context.add_warning("", message)
    return language


def read_example_text(file: PackageFile | None) -> str:
    """Return the start of `file`, followed by an ellipsis if it was truncated."""
    if file is None:
        return ""
    head = next(file.iter_chunks(), b"")[:MAX_EXAMPLE_BYTES].decode("utf-8-sig", errors="replace")
    return head + ("\n..." if file.size > MAX_EXAMPLE_BYTES else "")
