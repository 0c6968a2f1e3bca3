"""Steps between parsing Markdown and sanitizing its HTML."""

import re
from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

MAX_ATTRIBUTE_CHARS = 1_000_000
MAX_REOPENED_TAG_BYTES = 100_000_000
# The HTML standard's formatting elements, which a parser reopens in each block until they close.
FORMATTING_TAGS = {
    *("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
}
MAX_IDENTICAL_OPEN_TAGS = 3  # set by the standard, as is one open <a>
ELEMENT_BYTES = 250  # measured in nh3, without attributes
ATTRIBUTE_BYTES_PER_CHAR = 10  # a five-character attribute takes about 50 bytes
IMAGE_SIZE = re.compile(r"(?<!\s)\s++=(?P<width>\d++%?)?(?:x(?P<height>\d++%?)?)?\Z")


class HtmlTooLargeError(Exception):
    pass


class ImageSizeProcessor(Treeprocessor):
    """Reads `![alt](url =300x200)`, as on Hydro and HackMD. Either dimension may be missing."""

    def run(self, root: Element) -> None:
        for image in root.iter("img"):
            source = image.get("src", "")
            if size := IMAGE_SIZE.search(source):
                url, _, title = source[: size.start()].partition(' "')
                attributes = {"src": url, "title": title.removesuffix('"'), **size.groupdict()}
                image.attrib |= {name: value for name, value in attributes.items() if value}


class AttributeLimitProcessor(Treeprocessor):
    """Each use of a reference link repeats its URL and title, which can multiply the output."""

    def run(self, root: Element) -> None:
        values = (value for element in root.iter() for value in element.attrib.values())
        if sum(map(len, values)) > MAX_ATTRIBUTE_CHARS:
            raise HtmlTooLargeError


def check_reopened_tags(start_tags: Iterable[tuple[str, str]], block_count: int) -> None:
    """Bound the sanitizer's memory, assuming that no formatting element is ever closed.

    Each of `start_tags` is a tag's name and its source.
    """
    open_bytes = link_bytes = 0
    for (name, source), count in Counter(start_tags).items():
        size = ELEMENT_BYTES + ATTRIBUTE_BYTES_PER_CHAR * len(source)
        if name.lower() == "a":
            link_bytes = max(link_bytes, size)
        elif name.lower() in FORMATTING_TAGS:
            open_bytes += size * min(count, MAX_IDENTICAL_OPEN_TAGS)
    if (open_bytes + link_bytes) * block_count > MAX_REOPENED_TAG_BYTES:
        raise HtmlTooLargeError
