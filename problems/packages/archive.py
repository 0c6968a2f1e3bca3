"""Lists the files of an untrusted zip or directory.

Nothing is extracted under a name from the upload. A reader gets a mapping from normalized
relative paths to `PackageFile` objects, and streams the files that it needs.
"""

import io
import posixpath
import re
import stat
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from common.diagnostics import Diagnostics, PackageError
from common.encoding import ZIP_NAME_ENCODINGS, decode_text
from common.i18n import gettext as _
from common.zip_limits import DIRECTORY_ENTRY_SIGNATURE, SAFE_COMPRESSION
from problems.packages import limits
from problems.packages.files import (
    READ_ERRORS,
    PackageFile,
    PackageFiles,
    build_size_error,
    normalize_path,
)

ENCRYPTED_FLAG = 0x1
UTF8_NAME_FLAG = 0x800
MIN_DIRECTORY_ENTRY_BYTES = 46
# Metadata that operating systems and Git add to a directory.
IGNORED_PATH_PATTERN = re.compile(
    r"(^|/)(__MACOSX|\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini|\.git)(/|$)|Zone\.Identifier$",
    re.IGNORECASE,
)
ABSOLUTE_PATH_PATTERN = re.compile(r"[/\\]|[A-Za-z]:[/\\]")
MAX_LINK_DEPTH = 4

type _Entry = tuple[str, PackageFile]  # the path as written in the upload, and the file


def is_zip(source: IO[bytes] | Path) -> bool:
    try:
        return zipfile.is_zipfile(source)
    # `source` has a zip end record. `list_zip_files` reports the corruption.
    except READ_ERRORS:
        return True


@contextmanager
def open_upload(
    source: IO[bytes] | Path, diagnostics: Diagnostics, *, include_directories: bool = False
) -> Iterator[PackageFiles]:
    """Yield the files of a zip or a directory.

    `include_directories` adds the empty directories, under names that end in `/`.
    """
    with ExitStack() as stack:
        if not isinstance(source, Path):
            yield list_zip_files(source, diagnostics, include_directories=include_directories)
        elif source.is_dir():
            yield _index_entries(_iter_directory_entries(source), diagnostics, include_directories)
        else:
            try:
                stream = stack.enter_context(source.open("rb"))
            except OSError as error:
                raise _build_open_error(source, error) from error
            yield list_zip_files(stream, diagnostics, include_directories=include_directories)


def list_zip_files(
    stream: IO[bytes],
    diagnostics: Diagnostics,
    *,
    name: str = "",
    include_directories: bool = False,
) -> PackageFiles:
    """Return the files of a zip, readable while `stream` is open. Pass `name` for a nested zip."""
    if stream.seek(0, io.SEEK_END) > limits.MAX_UPLOAD_BYTES:
        raise build_size_error(name, limits.MAX_UPLOAD_BYTES)
    try:
        archive = zipfile.ZipFile(_BoundedZipStream(stream))
    except READ_ERRORS as error:
        message = _("The file is not a zip, or is truncated. RAR, 7z and tar are not supported.")
        raise PackageError.from_message(message, file=name) from error
    entries = _iter_zip_entries(archive, f"{name}/" if name else "")
    return _index_entries(entries, diagnostics, include_directories)


def get_path_error(path: str) -> str:
    """Return why `path` is not allowed in a package, or an empty string."""
    if len(path) > limits.MAX_NAME_CHARS:
        return _("The path is longer than %(limit)s characters.", limit=limits.MAX_NAME_CHARS)
    if ABSOLUTE_PATH_PATTERN.match(path) and normalize_path(path):
        return _("The path is absolute. Use a relative path.")
    if ".." in normalize_path(path).split("/"):
        return _("The path contains “..”. Use a path inside the package.")
    if "\0" in path:
        return _("The path contains a null character.")
    return ""


def _build_open_error(path: Path, error: OSError) -> PackageError:
    message = _("The path cannot be opened: %(reason)s.", reason=error.strerror)
    return PackageError.from_message(message, file=str(path))


def _build_file_count_error() -> PackageError:
    message = _("The upload contains more than %(limit)s files.", limit=f"{limits.MAX_FILES:,}")
    return PackageError.from_message(message)


class _BoundedZipStream:
    """Limits the central directory, which `zipfile` loads in one read and then parses whole."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read(self, size: int = -1, /) -> bytes:
        if size > limits.MAX_ZIP_INDEX_BYTES:
            raise _build_file_count_error()
        data = self._stream.read(size)
        may_exceed_limit = len(data) > limits.MAX_FILES * MIN_DIRECTORY_ENTRY_BYTES
        if may_exceed_limit and data.count(DIRECTORY_ENTRY_SIGNATURE) > limits.MAX_FILES:
            raise _build_file_count_error()
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def seekable(self) -> bool:
        return True


def _index_entries(
    entries: Iterable[_Entry], diagnostics: Diagnostics, include_directories: bool
) -> PackageFiles:
    files: PackageFiles = {}
    directories = set()
    for entry_count, (path, file) in enumerate(entries, 1):
        if entry_count > limits.MAX_FILES:
            raise _build_file_count_error()
        name = normalize_path(path)
        if error := get_path_error(path):
            diagnostics.add_error(path[: limits.MAX_NAME_CHARS], "", error)
        elif not name or IGNORED_PATH_PATTERN.search(name):
            continue
        elif path.endswith(("/", "\\")):
            directories.add(name)
        elif name in files:
            diagnostics.add_error(file.name, "", _("The upload contains this file more than once."))
        else:
            files[name] = file
    # Kattis packages use symbolic links to share tests between groups.
    if any(name.rpartition("/")[2] == "problem.yaml" for name in files):
        files = {name: _resolve_link(name, files) for name in files}
    for file in files.values():
        if file.error:
            diagnostics.add_error(file.name, "", file.error)
    if include_directories:
        parents = {name.rpartition("/")[0] for name in (*files, *directories)}
        empty_directories = sorted(directories - parents - files.keys())
        files |= {f"{name}/": PackageFile(name, 0, io.BytesIO) for name in empty_directories}
    return files


def _resolve_link(name: str, files: PackageFiles) -> PackageFile:
    """Return the target of the link `name`, or else `files[name]`. Never reads the file system."""
    original = file = files[name]
    for _depth in range(MAX_LINK_DEPTH):
        if not file.is_link or file.size > limits.MAX_NAME_CHARS:
            break
        target = b"".join(replace(file, error="").iter_chunks()).decode(errors="replace")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
        if name not in files:
            break
        file = files[name]
    return original if file.error else file


def _get_size_error(size: int) -> str:
    if size <= limits.MAX_FILE_BYTES:
        return ""
    return _(
        "The file size is %(size)s, but the limit is %(limit)s per file.",
        size=limits.format_size(size),
        limit=limits.format_size(limits.MAX_FILE_BYTES),
    )


def _iter_zip_entries(archive: zipfile.ZipFile, prefix: str) -> Iterator[_Entry]:
    members = archive.infolist()
    decoded_names = _decode_legacy_names(members)
    for member in members:
        path = decoded_names.get(member, member.orig_filename)
        # The compressed size counts too: a long stream can decompress to nothing.
        size = max(member.file_size, member.compress_size)
        error = _get_member_error(member) or _get_size_error(size)
        name = prefix + normalize_path(path)
        file = PackageFile(name, size, partial(archive.open, member), error)
        # A member zipped from a pipe has the FIFO mode but is plain data. Only links are unsafe.
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        yield path, _convert_to_link(file) if is_link and not error else file


def _convert_to_link(file: PackageFile) -> PackageFile:
    error = _("This is a symbolic link or a special file. Replace it with a regular file.")
    return replace(file, error=error, is_link=True)


def _decode_legacy_names(members: list[zipfile.ZipInfo]) -> dict[zipfile.ZipInfo, str]:
    """Decode the names without the UTF-8 flag, which `zipfile` has read as cp437.

    They are decoded together, because one name is too short for encoding detection.
    """
    legacy_members = [
        member
        for member in members
        if not (member.flag_bits & UTF8_NAME_FLAG or member.orig_filename.isascii())
        and "\n" not in member.orig_filename
    ]
    encoded_names = "\n".join(member.orig_filename for member in legacy_members).encode("cp437")
    text = decode_text(encoded_names, legacy_encodings=ZIP_NAME_ENCODINGS, default=None)
    return dict(zip(legacy_members, text.split("\n"), strict=False)) if text else {}


def _get_member_error(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & ENCRYPTED_FLAG:
        return _("The file is encrypted. Create the zip without a password.")
    if member.compress_type not in SAFE_COMPRESSION:
        return _("The compression method is not supported. Create the zip with Deflate.")
    return ""


def _iter_directory_entries(root: Path) -> Iterator[_Entry]:
    pending_directories = [root]
    while pending_directories:
        directory = pending_directories.pop()
        try:
            children = [(path, path.lstat()) for path in sorted(directory.iterdir())]
        except OSError as error:
            raise _build_open_error(directory, error) from error
        for path, status in children:
            name = path.relative_to(root).as_posix()
            if stat.S_ISREG(status.st_mode):
                size, open_file = status.st_size, partial(io.FileIO, path)
                yield (
                    name,
                    PackageFile(normalize_path(name), size, open_file, _get_size_error(size)),
                )
            elif not stat.S_ISDIR(status.st_mode):
                target = bytes(path.readlink()) if stat.S_ISLNK(status.st_mode) else b""
                yield name, _convert_to_link(PackageFile.from_bytes(normalize_path(name), target))
            elif not IGNORED_PATH_PATTERN.search(name):
                pending_directories.append(path)
                yield f"{name}/", PackageFile(name, 0, io.BytesIO)
