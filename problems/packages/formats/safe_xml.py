"""Parses untrusted XML as a stream, with one child of the root in memory at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from common.diagnostics import PackageError
from common.i18n import gettext as _
from problems.packages.limits import MIB, format_size

MAX_DEPTH = 20
MAX_ELEMENTS = 500_000
MAX_BUFFERED_CHARS = 32 * MIB  # per child of the root, including embedded images
MAX_MARKUP_BYTES = 1 * MIB  # the parser rescans an incomplete tag or comment for every chunk

# Returns a file that receives the element's text instead of memory, or None. The parser closes it.
type SinkFactory = Callable[[Element], IO[bytes] | None]


def iter_root_children(
    file_name: str, chunks: Iterable[bytes], open_sink: SinkFactory = lambda element: None
) -> Iterator[Element]:
    target = _ParserTarget(file_name, open_sink)
    parser = XMLParser(target=target)
    parser.parser.AttlistDeclHandler = lambda *_arguments: target.raise_error(
        _("XML attribute declarations (ATTLIST) are not supported.")
    )
    try:
        for index, chunk in enumerate(chunks):
            target.unparsed_bytes += len(chunk)
            # Exporters written in PHP often emit a blank line before the XML declaration.
            parser.feed(chunk if index else chunk.lstrip(b" \t\r\n"))
            if target.unparsed_bytes > MAX_MARKUP_BYTES:
                limit = format_size(MAX_MARKUP_BYTES)
                target.raise_error(_("A tag or a comment is larger than %(limit)s.", limit=limit))
            yield from target.drain_children()
        parser.close()
        yield from target.drain_children()
    except DefusedXmlException:
        target.raise_error(_("XML entity declarations are not supported."))
    except ParseError as error:
        target.raise_error(_("Invalid XML: %(reason)s.", reason=error))
    except (LookupError, ValueError):
        target.raise_error(
            _("The encoding is not supported. Save the file as UTF-8, and update its declaration.")
        )
    finally:
        target.close_sink()


def get_element_values(element: Element) -> Mapping[str, str]:
    """Return the element's attributes, and the text of its children by tag."""
    return {child.tag: (child.text or "").strip() for child in element} | element.attrib


class _ParserTarget:
    """`XMLParser` calls `start`, `data` and `end`."""

    def __init__(self, file_name: str, open_sink: SinkFactory) -> None:
        self.unparsed_bytes = 0  # fed since the last event
        self._file_name = file_name
        self._open_sink = open_sink
        self._sink: IO[bytes] | None = None
        self._builder = TreeBuilder()
        self._completed_children: list[Element] = []
        self._depth = self._element_count = self._buffered_chars = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._element_count += 1 + len(attributes)  # an attribute uses about as much memory
        attribute_chars = sum(len(key) + len(value) for key, value in attributes.items())
        self._count_buffered_chars(len(tag) + attribute_chars)
        if self._depth > MAX_DEPTH or self._element_count > MAX_ELEMENTS:
            message = _(
                "The file has more than %(max_elements)s elements and attributes, "
                "or is nested more than %(max_depth)s levels deep.",
                max_elements=f"{MAX_ELEMENTS:,}",
                max_depth=MAX_DEPTH,
            )
            self.raise_error(message)
        if self._sink:
            self.raise_error(
                _("Test data contains the element <%(tag)s>. Put the data in CDATA.", tag=tag[:60])
            )
        if self._depth > 1:
            self._sink = self._open_sink(self._builder.start(tag, attributes))

    def data(self, text: str) -> None:
        self.unparsed_bytes = 0
        if self._sink:
            self._sink.write(text.encode())
        elif self._depth > 1:
            self._count_buffered_chars(len(text))
            self._builder.data(text)

    def end(self, tag: str) -> None:
        self.close_sink()
        self._depth -= 1
        if self._depth:
            element = self._builder.end(tag)
            if self._depth == 1:
                self._completed_children.append(element)
                self._builder, self._buffered_chars = TreeBuilder(), 0

    def drain_children(self) -> list[Element]:
        children, self._completed_children = self._completed_children, []
        return children

    def close_sink(self) -> None:
        if self._sink:
            self._sink.close()
            self._sink = None

    def raise_error(self, message: str) -> NoReturn:
        raise PackageError.from_message(message, file=self._file_name)

    def _count_buffered_chars(self, char_count: int) -> None:
        self.unparsed_bytes = 0
        self._buffered_chars += char_count
        if self._buffered_chars > MAX_BUFFERED_CHARS:
            limit = format_size(MAX_BUFFERED_CHARS)
            self.raise_error(_("One problem has more than %(limit)s of text.", limit=limit))
