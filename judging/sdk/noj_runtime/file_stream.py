"""Extracts the file stream that judging/evaluation/file_stream.py writes."""

import json
import os

from . import FILE_STREAM_FD


def extract_files() -> list[str]:
    """Extract into the working directory, and return the files' names.

    This closes FILE_STREAM_FD. It refers to a host file, which untrusted code must not inherit.
    """
    names = []
    with open(FILE_STREAM_FD, "rb") as stream:
        while header := stream.readline():
            name, size = json.loads(header)
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
            if name.endswith("/"):
                continue
            names.append(name)
            file_fd = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o755)
            offset, end = stream.tell(), stream.tell() + size
            while offset < end:
                if not (sent_bytes := os.sendfile(file_fd, FILE_STREAM_FD, offset, end - offset)):
                    raise EOFError(f"{name} is truncated")
                offset += sent_bytes
            os.close(file_fd)
            stream.seek(end)
    return names
