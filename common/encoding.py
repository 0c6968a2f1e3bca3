"""Detects the character encoding of text files and file names, and decodes them. No Django."""

import codecs
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import chardet

from common.i18n import gettext as _

# The encodings that a user can select, by Python codec name.
ENCODING_LABELS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "GBK / GB18030",
    "big5hkscs": "Big5",
    "cp1252": "Windows-1252",
    "cp1258": "Windows-1258",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
    "mac-roman": "Mac Roman",
}
UNICODE_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Detection is limited to these: each further candidate misreads more short files.
LEGACY_ENCODINGS = ["gb18030", "big5hkscs", "cp1252", "cp1258"]
# Windows encodes the file names in a zip in its console code page.
ZIP_NAME_ENCODINGS = ["gb18030", "cp437"]
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
CONTROL_BYTE_PATTERN = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# A multibyte character contains only digits (GB18030) and bytes from 0x40, so none is split.
NON_ASCII_WORD_PATTERN = re.compile(
    rb"(?<![0-9\x40-\xff])[0-9\x40-\x7f]*+[\x80-\xff][0-9\x40-\xff]*"
)
ASCII_BYTES = bytes(range(128))
MAX_SAMPLE_WORD_COUNT = 10_000

_warning_handler: ContextVar[Callable[[str], None] | None] = ContextVar(
    "encoding_warning_handler", default=None
)


def build_detection_sample(data: bytes) -> bytes:
    """Return the distinct non-ASCII words of `data`, which is the input that chardet needs.

    Given a whole file, chardet scores its ASCII code as Western text, rules out GBK and Big5
    if one word is repeated, and prefers an outdated `coding:` comment to valid UTF-8.
    """
    if data.startswith(BYTE_ORDER_MARKS) or CONTROL_BYTE_PATTERN.search(data):
        return data  # UTF-16, UTF-32 and binary data cannot be split at ASCII bytes
    words: dict[bytes, bytes] = {}
    for match in NON_ASCII_WORD_PATTERN.finditer(data):
        words[match[0].translate(None, ASCII_BYTES)] = match[0]
        if len(words) == MAX_SAMPLE_WORD_COUNT:
            break
    return b" %b " % b" ".join(words.values())


def detect_encoding(
    data: bytes, legacy_encodings: list[str] = LEGACY_ENCODINGS, default: str | None = "cp1252"
) -> str | None:
    """Return the most probable encoding, `default` if none matches, or None for binary data."""
    sample = build_detection_sample(data)
    return chardet.detect(
        sample,
        include_encodings=UNICODE_ENCODINGS + legacy_encodings,
        max_bytes=len(sample) + 1,
        compat_names=False,
        no_match_encoding=default,
    )["encoding"]


def get_encoding_label(encoding: str) -> str:
    return ENCODING_LABELS.get(encoding.removesuffix("-sig"), encoding.upper())


def decode_as(data: bytes, encoding: str) -> str:
    """Decode `data`. Raise UnicodeError if it is invalid in `encoding`."""
    return compose_diacritics(data.decode(encoding), encoding)


def compose_diacritics(text: str, encoding: str) -> str:
    """Return `text` in NFC if `encoding` is Windows-1258.

    Windows-1258 stores tone marks separately, but keyboards produce precomposed letters.
    """
    return unicodedata.normalize("NFC", text) if encoding == "cp1258" else text


def decode_text(
    data: bytes,
    name: str = "",
    legacy_encodings: list[str] = LEGACY_ENCODINGS,
    default: str | None = "cp1252",
) -> str | None:
    """Decode `data` in its detected encoding, or return None if it is not text.

    If the file's `name` is given, a legacy encoding is reported to `report_encoding_guesses`.
    """
    if (encoding := detect_encoding(data, legacy_encodings, default)) is None:
        return None
    _report_encoding_guess(name, encoding)
    try:
        return decode_as(data, encoding)
    except UnicodeError:  # only the sample was validated
        return None


def _report_encoding_guess(name: str, encoding: str) -> None:
    if name and encoding in LEGACY_ENCODINGS and (add_warning := _warning_handler.get()):
        message = _(
            "%(name)s is not UTF-8 and was read as %(encoding)s, which is a guess. "
            "If its text is garbled, save it as UTF-8.",
            name=name,
            encoding=get_encoding_label(encoding),
        )
        add_warning(message)


@contextmanager
def report_encoding_guesses(add_warning: Callable[[str], None]) -> Iterator[None]:
    """Call `add_warning` with a message for each file whose encoding the block has to guess."""
    token = _warning_handler.set(add_warning)
    try:
        yield
    finally:
        _warning_handler.reset(token)
