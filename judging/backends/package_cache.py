"""A worker's size-limited cache of extracted test data, keyed by content digest.

A judgement *pins* each entry that it uses, with a shared lock on one byte of a file that all
workers on the host share. Unpinned entries are evicted, least recently used first.
"""

import fcntl
import os
import shutil
import struct
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import IO

from django.conf import settings

from judging.engine.task import ProblemData
from judging.evaluation.file_stream import convert_zip_to_file_stream
from problems.models import FilePack, ProblemVersion

CACHE_ROOT: Path = settings.CACHE_DIR / "packages"
# A power failure can leave unflushed files, so an entry is valid only until the next boot.
BOOT_DIRECTORY = CACHE_ROOT / Path("/proc/sys/kernel/random/boot_id").read_text().strip()
PROGRAMS_DIRECTORY: Path = settings.CACHE_DIR / "programs"  # the engine's compiled checkers
UNUSED_LIFETIME_S = 3 * 24 * 3600
PROGRAM_GRACE_PERIOD_S = 600  # programs are not pinned, but are read right after compilation
MIN_FREE_DISK_BYTES = 256 * 2**20
FILE_STREAM_NAME = "parcel"  # existing cache entries use this name

_pin_file: ContextVar[IO[bytes]] = ContextVar("pin_file")


@contextmanager
def pin_entries() -> Iterator[None]:
    """Protect from eviction every entry that this thread uses within the block."""
    with _open_lock_file() as lock_file:
        token = _pin_file.set(lock_file)
        try:
            yield
        finally:
            _pin_file.reset(token)


def load_problem_data(version: ProblemVersion) -> ProblemData:
    directories = {pack.pk: get_extracted_directory(pack) for pack in version.packs}
    paths = {name: directories[file.pack_id] / file.member for name, file in version.files.items()}
    return ProblemData(version.plan, paths, settings.CACHE_DIR)


def get_extracted_directory(pack: FilePack) -> Path:
    def extract_files(zip_file: IO[bytes], directory: Path) -> None:
        with zipfile.ZipFile(zip_file) as archive:
            archive.extractall(directory)

    return _get_or_create_entry(pack, extract_files)


def get_file_stream_path(pack: FilePack) -> Path:
    """Return a bundle's package in the format that a sandbox instance reads."""

    def write_stream(zip_file: IO[bytes], directory: Path) -> None:
        with (directory / FILE_STREAM_NAME).open("wb") as stream:
            convert_zip_to_file_stream(zip_file, stream)

    return _get_or_create_entry(pack, write_stream) / FILE_STREAM_NAME


def delete_unused_entries() -> None:
    for directory in set(CACHE_ROOT.glob("*")) - {BOOT_DIRECTORY}:
        shutil.rmtree(directory, ignore_errors=True)
    for temporary_directory in BOOT_DIRECTORY.glob("*.*"):  # left by a killed worker
        _evict_entry(temporary_directory)
    _evict_least_recently_used()


def _get_or_create_entry(pack: FilePack, write_entry: Callable[[IO[bytes], Path], None]) -> Path:
    directory = BOOT_DIRECTORY / pack.digest
    _lock_entry(_pin_file.get(), directory, fcntl.F_RDLCK, fcntl.F_OFD_SETLKW)
    if directory.exists():
        os.utime(directory)
        return directory
    BOOT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    temporary_directory = Path(tempfile.mkdtemp(dir=BOOT_DIRECTORY, prefix=f"{pack.digest}."))
    try:
        with pack.file.open() as zip_file:
            write_entry(zip_file, temporary_directory)
        temporary_directory.rename(directory)
    except OSError:
        if not directory.exists():  # otherwise another slot has just created the same entry
            raise
    finally:
        shutil.rmtree(temporary_directory, ignore_errors=True)
    _evict_least_recently_used()
    return directory


def _evict_least_recently_used() -> None:
    entries = []
    for directory in (*BOOT_DIRECTORY.glob("*"), *PROGRAMS_DIRECTORY.glob("*")):
        with suppress(FileNotFoundError):
            if not directory.suffix:
                is_pack = directory.parent == BOOT_DIRECTORY
                size_bytes = (_get_cached_disk_usage if is_pack else _get_disk_usage)(directory)
                entries.append((time.time() - directory.stat().st_mtime, size_bytes, directory))
    excess_bytes = max(
        sum(size_bytes for _, size_bytes, _ in entries) - settings.CACHE_BYTES,
        MIN_FREE_DISK_BYTES - shutil.disk_usage(settings.CACHE_DIR).free,
    )
    for idle_s, size_bytes, directory in sorted(entries, reverse=True):
        should_evict = excess_bytes > 0 or idle_s > UNUSED_LIFETIME_S
        may_be_in_use = directory.parent == PROGRAMS_DIRECTORY and idle_s < PROGRAM_GRACE_PERIOD_S
        if should_evict and not may_be_in_use and _evict_entry(directory):
            excess_bytes -= size_bytes


def _evict_entry(directory: Path) -> bool:
    """Return False if the entry is pinned or already deleted."""
    with _open_lock_file() as lock_file:
        try:
            _lock_entry(lock_file, directory, fcntl.F_WRLCK, fcntl.F_OFD_SETLK)
            # The rename is atomic, so a crash cannot leave a partial entry under a valid name.
            renamed = directory.rename(directory.with_suffix(f".{time.time_ns()}"))
        except (BlockingIOError, FileNotFoundError):
            return False
        shutil.rmtree(renamed, ignore_errors=True)
    return True


def _get_disk_usage(directory: Path) -> int:
    return sum(path.stat().st_blocks * 512 for path in directory.rglob("*"))


_get_cached_disk_usage = lru_cache(100_000)(_get_disk_usage)  # for packs, which are immutable


def _open_lock_file() -> IO[bytes]:
    return (CACHE_ROOT.parent / "pins").open("a+b")


def _lock_entry(lock_file: IO[bytes], directory: Path, lock_type: int, command: int) -> None:
    """Lock or unlock the byte of `lock_file` that represents the cache entry `directory`.

    OFD locks belong to the open file, not the process, so threads exclude each other too.
    """
    offset = zlib.crc32(directory.stem.encode())
    fcntl.fcntl(lock_file, command, struct.pack("hhqqi0q", lock_type, os.SEEK_SET, offset, 1, 0))
