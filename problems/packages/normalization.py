"""Normalizes streamed text: LF line endings, a final LF and no byte order mark (BOM)."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

# The UTF-32 LE BOM starts with the UTF-16 LE BOM, so it must be tested first.
ENCODING_BY_BOM = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
MAX_BOM_BYTES = 4


def normalize_text(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Raise UnicodeError if the data is invalid in the encoding that its BOM declares."""
    follows_cr = False
    needs_final_newline = False
    for chunk in filter(None, _strip_bom(iter(chunks))):
        if follows_cr:
            chunk = chunk.removeprefix(b"\n")
        follows_cr = chunk.endswith(b"\r")
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if chunk:
            needs_final_newline = not chunk.endswith(b"\n")
            yield chunk
    if needs_final_newline:
        yield b"\n"


def _strip_bom(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Remove the BOM. If it declares UTF-16 or UTF-32, also transcode to UTF-8."""
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= MAX_BOM_BYTES:
            break
    for bom, encoding in ENCODING_BY_BOM.items():
        if head.startswith(bom):
            return map(str.encode, codecs.iterdecode(chain([head], chunks), encoding))
    return chain([head.removeprefix(codecs.BOM_UTF8)], chunks)
