"""The files of a package, as streams that are addressed by normalized relative paths."""

import io
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import IO, Self

from common.diagnostics import PackageError
from common.encoding import decode_text
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.content import ContentInfo

CHUNK_BYTES = 256 * 1024
# All the exceptions that `zipfile` raises for corrupt data.
READ_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class PackageFile:
    """A member of a zip, a file on disk or generated content."""

    name: str  # the full path in the upload, for diagnostics
    size: int  # the declared size, which is untrusted: `iter_chunks` enforces it
    open: Callable[[], IO[bytes]]
    error: str = ""  # why the file must not be read; reported when the upload is listed
    stored_content: ContentInfo | None = None  # set for a file of a stored problem version
    is_link: bool = False  # the content is the path of the link's target

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> Self:
        return cls(name, len(content), partial(io.BytesIO, content))

    @classmethod
    def from_path(cls, name: str, path: Path) -> Self:
        return cls(name, path.stat().st_size, partial(io.FileIO, path))

    def iter_chunks(self) -> Iterator[bytes]:
        if self.error:
            raise PackageError.from_message(self.error, file=self.name)
        read_bytes = 0
        try:
            with self.open() as stream:
                while chunk := stream.read(CHUNK_BYTES):
                    read_bytes += len(chunk)
                    if read_bytes > self.size:
                        message = _(
                            "The file is larger than its declared size of %(size)s.",
                            size=limits.format_size(self.size),
                        )
                        raise PackageError.from_message(message, file=self.name)
                    yield chunk
        except READ_ERRORS as error:
            message = _("The file is corrupt and cannot be read. Create the zip again.")
            raise PackageError.from_message(message, file=self.name) from error

    def read(self, max_bytes: int) -> bytes:
        if self.size > max_bytes:
            raise build_size_error(self.name, max_bytes)
        return b"".join(self.iter_chunks())

    def check_integrity(self) -> None:
        """Read the whole file. Raise `PackageError` if it is corrupt."""
        for _chunk in self.iter_chunks():
            pass


PackageFiles = dict[str, PackageFile]


def normalize_path(path: str) -> str:
    """Convert backslashes (PowerShell) and decomposed accents (macOS), and drop `.` parts."""
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", "."))


def get_files_under(files: PackageFiles, directory: str) -> PackageFiles:
    """Return the files in `directory` by relative path. `directory` is empty or ends in `/`."""
    return {
        name[len(directory) :]: file for name, file in files.items() if name.startswith(directory)
    }


def get_common_directory(paths: Iterable[str]) -> str:
    """Return the deepest directory that contains all `paths`. It is empty or ends in `/`."""
    directories = [path.split("/")[:-1] for path in paths]
    common_levels = takewhile(lambda parts: len(set(parts)) == 1, zip(*directories, strict=False))
    return "".join(f"{parts[0]}/" for parts in common_levels)


def read_text(file: PackageFile) -> str:
    """Decode `file` in its detected encoding, with LF line endings."""
    text = decode_text(file.read(limits.MAX_MANIFEST_BYTES), file.name)
    if text is None or "\0" in text:
        raise build_not_text_error(file.name)
    return text.replace("\r\n", "\n")


def build_not_text_error(name: str) -> PackageError:
    return PackageError.from_message(_("The file is not text. Save it as UTF-8."), file=name)


def build_size_error(name: str, max_bytes: int) -> PackageError:
    """Return the error for a file over `max_bytes`. An empty `name` means the whole upload."""
    limit = limits.format_size(max_bytes)
    if name:
        message = _("The file is larger than the limit of %(limit)s.", limit=limit)
    else:
        message = _("The upload is larger than the limit of %(limit)s.", limit=limit)
    return PackageError.from_message(message, file=name)
