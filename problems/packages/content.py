"""Identifies the files of an unpacked package by their content."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class ContentInfo:
    """Describes a file's bytes, which are in the unpack directory under the name `digest`."""

    digest: str  # SHA-256
    size: int
    is_normalized: bool = False  # known to be text that `normalize_text` would not change
    encoding: str = ""  # detected for test data that is not UTF-8; see `data_encoding`


EMPTY_CONTENT = ContentInfo(hashlib.sha256().hexdigest(), 0, is_normalized=True)


def compute_test_digest(files: Mapping[str, ContentInfo], input_name: str, answer_name: str) -> str:
    """Return a digest that identifies a test across uploads, regardless of its file names."""
    digests = (
        files[name].digest if name else EMPTY_CONTENT.digest for name in (input_name, answer_name)
    )
    return hashlib.sha256(bytes.fromhex("".join(digests))).hexdigest()
