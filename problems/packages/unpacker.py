"""Writes a parsed package's files to a content-addressed directory, within the size limits."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from common.diagnostics import Diagnostics, PackageError
from common.encoding import decode_text
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.content import ContentInfo
from problems.packages.data_encoding import UNKNOWN_ENCODING, EncodingSample, Utf8Validator
from problems.packages.files import PackageFile, PackageFiles
from problems.packages.normalization import normalize_text
from problems.packages.plan import TestPlan

type Contents = dict[str, ContentInfo]


class Unpacker:
    """Use one instance per upload, because the size limits apply to all its problems together."""

    def __init__(self, destination: Path, diagnostics: Diagnostics) -> None:
        self.destination = destination
        self._diagnostics = diagnostics
        self._declared_bytes = self._written_bytes = 0
        self._encoding_sample = EncodingSample()

    def unpack(self, plan: TestPlan, files: PackageFiles) -> Contents:
        """Unpack `files`. After the first error they are only read, to report corrupt ones too."""
        files = {name: file for name, file in files.items() if not file.error}
        data_names = [
            name for case in plan.cases for name in (case.input, case.answer) if name in files
        ]
        other_names = files.keys() - set(data_names)
        self._declared_bytes += sum(files[name].size for name in (*data_names, *other_names))
        if self._declared_bytes > limits.MAX_UNPACKED_BYTES:
            raise _build_total_size_error()
        binary_names = {
            name for case in plan.cases if case.is_binary for name in (case.input, case.answer)
        }
        text_data_names = set(data_names) - binary_names
        text_names = text_data_names | plan.get_source_names()
        contents = {}
        self._encoding_sample = EncodingSample()
        for name, file in files.items():
            with self._diagnostics.collect_errors():
                contents[name] = self.unpack_file(file, is_text=name in text_names)
        _report_solution_encodings(plan, files, contents)
        return self._set_encodings(contents, text_data_names)

    def unpack_file(self, file: PackageFile, *, is_text: bool = False) -> ContentInfo:
        """Write `file`, normalized if `is_text`, unless it is already stored in that form."""
        if file.stored_content and (file.stored_content.is_normalized or not is_text):
            return file.stored_content
        digest, size, temp_path = hashlib.sha256(), 0, self.destination / "incomplete"
        validator = Utf8Validator()
        with temp_path.open("wb") as target:
            for chunk in _iter_chunks(file, is_text=is_text):
                digest.update(chunk)
                size += len(chunk)
                if is_text:
                    validator.feed(chunk)
                if not self._diagnostics.has_errors:
                    self._count_written_bytes(len(chunk))
                    target.write(chunk)
        temp_path.replace(self.destination / digest.hexdigest())
        invalid_chunk = validator.invalid_chunk
        encoding = self._encoding_sample.add(invalid_chunk) if invalid_chunk else ""
        return ContentInfo(digest.hexdigest(), size, is_text, encoding)

    def _set_encodings(self, contents: Contents, text_data_names: set[str]) -> Contents:
        detected_encoding = self._encoding_sample.detect()
        for name, content in contents.items():
            if content.encoding and name not in text_data_names:
                contents[name] = replace(content, encoding="")
            elif content.encoding == UNKNOWN_ENCODING:
                contents[name] = replace(content, encoding=detected_encoding)
        return contents

    def _count_written_bytes(self, size: int) -> None:
        # Transcoding can make a file larger than its declared size.
        self._written_bytes += size
        if self._written_bytes > limits.MAX_UNPACKED_BYTES:
            raise _build_total_size_error()


def _report_solution_encodings(plan: TestPlan, files: PackageFiles, contents: Contents) -> None:
    """Decode each solution that is not UTF-8, so that `decode_text` warns of its guess."""
    for name in sorted({solution.file for solution in plan.solutions} & contents.keys()):
        if contents[name].encoding:
            decode_text(files[name].read(limits.MAX_SOURCE_BYTES), name)


def _iter_chunks(file: PackageFile, *, is_text: bool) -> Iterator[bytes]:
    try:
        yield from normalize_text(file.iter_chunks()) if is_text else file.iter_chunks()
    except UnicodeError as error:
        message = _(
            "The file starts with a UTF-16 or UTF-32 byte order mark, but is not valid in that "
            "encoding. Save it as UTF-8, or set binary_data: true in init.yml."
        )
        raise PackageError.from_message(message, file=file.name) from error


def _build_total_size_error() -> PackageError:
    message = _(
        "The tests unpack to more than %(limit)s, counting a file once for each test that uses it.",
        limit=limits.format_size(limits.MAX_UNPACKED_BYTES),
    )
    return PackageError.from_message(message)
