"""Serializes a directory as one stream, which a sandbox instance can extract with sendfile.

Each file is a JSON line with its name and size, followed by its content.
judging/sdk/noj_runtime/file_stream.py extracts it.
"""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from common.diagnostics import Diagnostics
from problems.packages.archive import list_zip_files

SIZE_DIGITS = 20


def write_file_stream(contents: Mapping[str, Iterable[bytes]], destination: IO[bytes]) -> None:
    """`contents` maps each file's name to its chunks. `destination` must be seekable."""
    for name, chunks in contents.items():
        destination.write(b"[%b," % json.dumps(name).encode())
        size_offset = destination.tell()  # the size is written after the content
        destination.write(b" " * SIZE_DIGITS + b"]\n")
        size = sum(map(destination.write, chunks))
        destination.seek(size_offset)
        destination.write(b"%d" % size)
        destination.seek(0, os.SEEK_END)
    destination.flush()


def read_stream_member(stream_path: Path, name: str, max_bytes: int) -> bytes:
    """Return b"" if the file `name` is missing or larger than `max_bytes`."""
    with stream_path.open("rb") as stream:
        while header := stream.readline():
            current_name, size = json.loads(header)
            if current_name == name and size <= max_bytes:
                return stream.read(size)
            stream.seek(size, os.SEEK_CUR)
    return b""


def convert_zip_to_file_stream(source: IO[bytes], destination: IO[bytes]) -> None:
    files = list_zip_files(source, Diagnostics(), include_directories=True)
    write_file_stream({name: file.iter_chunks() for name, file in files.items()}, destination)
