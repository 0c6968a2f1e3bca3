"""Detects test data that is not UTF-8, and converts it.

Source code is stored as UTF-8, so an ordinary solution cannot print an answer in another encoding.
"""

import codecs
import io
from collections.abc import Iterable, Mapping
from pathlib import Path

from common.diagnostics import Diagnostics, PackageError, format_names
from common.encoding import (
    CONTROL_BYTE_PATTERN,
    ENCODING_LABELS,
    LEGACY_ENCODINGS,
    build_detection_sample,
    compose_diacritics,
    detect_encoding,
    get_encoding_label,
)
from common.i18n import gettext as _
from problems.packages.content import ContentInfo
from problems.packages.files import PackageFile

AUTO_ENCODING = "auto"
# UTF-16 is excluded, because line endings have already been normalized byte by byte.
SOURCE_ENCODINGS = [name for name in ENCODING_LABELS if not name.startswith("utf")]
ENCODING_CHOICES = [AUTO_ENCODING, *SOURCE_ENCODINGS]
# Special values of `ContentInfo.encoding`.
BINARY_ENCODING = "binary"
UNKNOWN_ENCODING = "unknown"
MAX_SAMPLE_BYTES = 2**14
CONVERSION_CHUNK_CHARS = 2**18


class Utf8Validator:
    """Validates a stream, and keeps its first invalid chunk in `invalid_chunk`."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self.invalid_chunk = b""

    def feed(self, chunk: bytes) -> None:
        if not self.invalid_chunk:
            try:
                self._decoder.decode(chunk)
            except UnicodeDecodeError as error:
                self.invalid_chunk = bytes(error.object)


class EncodingSample:
    """The distinct non-ASCII words of all a problem's files. One file is often too short."""

    def __init__(self) -> None:
        self._sample = b""

    def add(self, chunk: bytes) -> str:
        """Add `chunk` to the sample, and return the file's provisional `ContentInfo.encoding`."""
        if CONTROL_BYTE_PATTERN.search(chunk):
            return BINARY_ENCODING
        if len(chunk) > MAX_SAMPLE_BYTES:  # it may end inside a character
            chunk = chunk.rpartition(b"\n")[0] or chunk
        if len(self._sample) < MAX_SAMPLE_BYTES:
            self._sample = build_detection_sample(self._sample + chunk)
        return UNKNOWN_ENCODING

    def detect(self) -> str:
        encoding = detect_encoding(self._sample, default=None)
        return encoding if encoding in LEGACY_ENCODINGS else UNKNOWN_ENCODING


def get_convertible_encodings(contents: Mapping[str, ContentInfo]) -> dict[str, str]:
    """Return the detected encoding of each text file that is not UTF-8, by file name."""
    return {
        name: content.encoding
        for name, content in contents.items()
        if content.encoding not in ("", BINARY_ENCODING)
    }


def _join_labels(encodings: Iterable[str]) -> str:
    labels = sorted(map(get_encoding_label, set(encodings) - {UNKNOWN_ENCODING}))
    return ", ".join(labels) or _("none")


def describe_conversion(encodings: Mapping[str, str], encoding: str) -> str:
    return _(
        "Converted %(names)s from %(encoding)s to UTF-8.",
        names=format_names(sorted(encodings)),
        encoding=_join_labels(encodings.values() if encoding == AUTO_ENCODING else [encoding]),
    )


def build_conversion_prompt(contents: Mapping[str, ContentInfo]) -> dict[str, object] | None:
    """Return the conversion form's message and choices, or None if there is nothing to convert."""
    if not (encodings := get_convertible_encodings(contents)):
        return None
    choices = [(name, get_encoding_label(name)) for name in SOURCE_ENCODINGS]
    return {"message": _describe_encodings(encodings), "choices": choices}


def _describe_encodings(encodings: Mapping[str, str]) -> str:
    return _(
        "These test files are not UTF-8, so correct solutions may fail: %(names)s. "
        "Detected encoding: %(encoding)s.",
        names=format_names(sorted(encodings)),
        encoding=_join_labels(encodings.values()),
    )


def get_encoding_warning(contents: Mapping[str, ContentInfo]) -> str:
    if not (encodings := get_convertible_encodings(contents)):
        return ""
    advice = _(
        "Convert them on the problem's admin page, with convert_encoding=auto in the API, or "
        "with --convert-encoding auto. To keep the bytes, set binary_data: true in init.yml."
    )
    return f"{_describe_encodings(encodings)} {advice}"


def add_encoding_warnings(contents: Mapping[str, ContentInfo], diagnostics: Diagnostics) -> None:
    if warning := get_encoding_warning(contents):
        diagnostics.add_warning(warning)
    binary_names = [name for name in contents if contents[name].encoding == BINARY_ENCODING]
    if binary_names:
        message = _(
            "These test files seem to be binary: %(names)s. Set binary_data: true in init.yml, "
            "or their line endings are changed.",
            names=format_names(sorted(binary_names)),
        )
        diagnostics.add_warning(message)


def convert_files(
    files: Mapping[str, PackageFile], encodings: Mapping[str, str], encoding: str, directory: Path
) -> dict[str, PackageFile]:
    """Write UTF-8 copies of the files named in `encodings` to `directory`, and return them.

    `encoding` overrides the detected encodings, unless it is `AUTO_ENCODING`.
    """
    converted_files = {}
    for index, (name, detected_encoding) in enumerate(encodings.items()):
        path = directory / f"converted-{index}"
        source_encoding = detected_encoding if encoding == AUTO_ENCODING else encoding
        _convert_file(files[name], source_encoding, path)
        converted_files[name] = PackageFile.from_path(name, path)
    return converted_files


def _convert_file(file: PackageFile, encoding: str, path: Path) -> None:
    if encoding == UNKNOWN_ENCODING:
        message = _("The file's encoding could not be detected. Select the encoding.")
        raise PackageError.from_message(message, file=file.name)
    try:
        with file.open() as source, path.open("w", encoding="utf-8", newline="") as target:
            reader = io.TextIOWrapper(source, encoding, newline="")
            # Each chunk ends with a line, so that no letter is separated from its diacritic.
            size = CONVERSION_CHUNK_CHARS
            while text := reader.read(size) + reader.readline(size):
                target.write(compose_diacritics(text, encoding))
    except UnicodeError as error:
        message = _("The file is not valid %(encoding)s.", encoding=get_encoding_label(encoding))
        raise PackageError.from_message(message, file=file.name) from error
