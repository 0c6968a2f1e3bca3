"""Writes problem files to storage as packs. This is slow, so it precedes the transaction.

A stored file is kept only while a FilePack row refers to it.
"""

import hashlib
import uuid
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from common.temporary_files import create_temporary_file
from problems.models import FilePack, Problem, StoredFile
from problems.packages.content import ContentInfo
from problems.packages.file_trees import iter_file_chunks, write_zip
from problems.packages.limits import MIB
from problems.packages.reader import Package

# Small enough that opening one file in the editor never fetches much more than that file.
MAX_PACK_BYTES = 16 * MIB


@dataclass(frozen=True)
class StagedFiles:
    """The files of a future version. They are in storage, but their new packs are unsaved."""

    contents: Mapping[str, ContentInfo]  # by file name
    new_locations: Mapping[str, tuple[FilePack, str]]  # by digest: the pack and the name in it
    existing_files: Mapping[str, StoredFile] = field(default_factory=dict)  # by digest

    @property
    def digest(self) -> str:
        entries = sorted((name, content.digest) for name, content in self.contents.items())
        return hashlib.sha256(repr(entries).encode()).hexdigest()

    def save(self, problem: Problem) -> dict[str, list[Any]]:
        """Save the new packs, and return the value of `ProblemVersion.file_rows`."""
        packs = {pack.digest: pack for pack, _member in self.new_locations.values()}
        pack_ids = dict(problem.packs.filter(digest__in=packs).values_list("digest", "pk"))
        for digest in packs.keys() - pack_ids.keys():
            packs[digest].problem = problem
            packs[digest].save()
            pack_ids[digest] = packs[digest].pk
        locations = {
            digest: (file.pack_id, file.member) for digest, file in self.existing_files.items()
        }
        for digest, (pack, member) in self.new_locations.items():
            locations[digest] = (pack_ids[pack.digest], member)
        return {
            name: [
                info.digest,
                info.size,
                info.is_normalized,
                *locations[info.digest],
                info.encoding,
            ]
            for name, info in self.contents.items()
        }


@contextmanager
def stage_package(
    package: Package, stored_files: Mapping[str, StoredFile] | None = None
) -> Iterator[StagedFiles]:
    """Store the files of `package`, except those whose content is among `stored_files`."""
    existing_files = {file.digest: file for file in (stored_files or {}).values()}
    new_locations: dict[str, tuple[FilePack, str]] = {}
    with ExitStack() as stack:
        for digests in _iter_digest_batches(package, existing_files):
            with create_temporary_file() as zip_file:
                chunks = {
                    digest: iter_file_chunks(package.directory / digest) for digest in digests
                }
                write_zip(chunks, zip_file)
                pack_digest = hashlib.sha256(" ".join(sorted(digests)).encode()).hexdigest()
                pack = stack.enter_context(_stage_pack(zip_file, pack_digest))
            new_locations |= {digest: (pack, digest) for digest in digests}
        yield StagedFiles(package.files, new_locations, existing_files)


def _iter_digest_batches(
    package: Package, existing_files: Mapping[str, StoredFile]
) -> Iterator[list[str]]:
    """Yield the file digests of each new pack.

    Files are grouped by size, so that opening a small file in the editor fetches no large one.
    """
    sizes = {
        content.digest: content.size
        for content in package.files.values()
        if content.digest not in existing_files
    }
    batch: list[str] = []
    batch_bytes = 0
    for digest in sorted(sizes, key=lambda digest: (sizes[digest], digest)):
        if batch and batch_bytes + sizes[digest] > MAX_PACK_BYTES:
            yield batch
            batch, batch_bytes = [], 0
        batch.append(digest)
        batch_bytes += sizes[digest]
    if batch:
        yield batch


@contextmanager
def stage_bundle(zip_file: IO[bytes]) -> Iterator[StagedFiles]:
    """Store a bundle's judging package as one pack, in which the files keep their names."""
    zip_file.seek(0)
    pack_digest = _compute_sha256(zip_file)
    contents = {}
    with zipfile.ZipFile(zip_file) as archive:
        for entry in archive.infolist():
            with archive.open(entry) as member:
                contents[entry.filename] = ContentInfo(_compute_sha256(member), entry.file_size)
    with _stage_pack(zip_file, pack_digest) as pack:
        locations = {content.digest: (pack, name) for name, content in contents.items()}
        yield StagedFiles(contents, locations)


def _compute_sha256(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _stage_pack(zip_file: IO[bytes], digest: str) -> Iterator[FilePack]:
    """Yield an unsaved FilePack. Its file is deleted on exit unless the block saves it.

    The file name is random, so that a failed upload cannot delete an earlier upload's file.
    """
    name = f"packages/{uuid.uuid4()}.zip"
    name = default_storage.save(name, File(zip_file, name))
    try:
        yield FilePack(file=name, size=default_storage.size(name), digest=digest)
    finally:
        _delete_file_if_unused(name)


def delete_pack_file_on_commit(pack: FilePack) -> None:
    transaction.on_commit(lambda: _delete_file_if_unused(str(pack.file)), robust=True)


def _delete_file_if_unused(name: str) -> None:
    if not FilePack.objects.filter(file=name).exists():
        default_storage.delete(name)
