import os

import pytest

from judging.backends import package_cache
from judging.backends.package_cache import (
    delete_unused_entries,
    get_extracted_directory,
    pin_entries,
)

MB = 2**20


@pytest.fixture
def packs(make_problem, settings, monkeypatch, tmp_path):
    """Three packs of 1 MB each, and a cache that holds two."""
    settings.CACHE_BYTES = 2.5 * MB
    monkeypatch.setattr(package_cache, "CACHE_ROOT", tmp_path / "packs")
    monkeypatch.setattr(package_cache, "BOOT_DIRECTORY", tmp_path / "packs/now")
    monkeypatch.setattr(package_cache, "PROGRAMS_DIRECTORY", tmp_path / "programs")
    problems = [make_problem([(digit * MB + "\n", "0\n", 1)], samples=()) for digit in "123"]
    return [problem.packs.get() for problem in problems]


def extract_pack(pack):
    with pin_entries():
        return get_extracted_directory(pack)


def test_get_extracted_directory_evicts_least_recently_used_entry(packs):
    first, second = extract_pack(packs[0]), extract_pack(packs[1])
    os.utime(second, (0, second.stat().st_mtime - 60))
    third = extract_pack(packs[2])
    assert [directory.exists() for directory in (first, second, third)] == [True, False, True]
    assert extract_pack(packs[1]).exists()


def test_delete_unused_entries_keeps_pinned_entries_over_size_limit(packs):
    with pin_entries():
        directories = [get_extracted_directory(pack) for pack in packs]
        delete_unused_entries()
        assert all(directory.exists() for directory in directories)
    delete_unused_entries()
    assert sum(directory.exists() for directory in directories) == 2


def test_delete_unused_entries_removes_partial_and_expired_entries(packs, tmp_path):
    valid = [extract_pack(packs[0]), tmp_path / "programs/new"]
    stale = [tmp_path / path for path in ("packs/last-boot", "packs/now/abc.half", "programs/old")]
    for directory in (*stale, valid[1]):
        directory.mkdir(parents=True)
    os.utime(stale[2], (0, 0))
    delete_unused_entries()
    assert [directory for directory in (*valid, *stale) if directory.exists()] == valid
