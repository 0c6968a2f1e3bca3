"""`noj backup` and `noj restore` as real processes, on real databases and storage."""

import json
import threading
import zipfile

import psycopg
import pytest

from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.cli import run_noj, run_noj_checked
from tests.support.polling import wait_until
from tests.support.released_sites import (
    RELEASES_DIR,
    assert_serves_release_0_1,
    extract_data_directory,
    read_zip_members,
)
from tests.support.services import get_services

pytestmark = pytest.mark.long


def parse_tables(members):
    return {
        name: list(map(json.loads, content.splitlines()))
        for name, content in members.items()
        if name.startswith("tables/")
    }


def write_backup_under_load(server, path):
    stop_event, results = threading.Event(), []

    def submit_until_stopped():
        while not stop_event.wait(0.05):
            results.append(server.api.judge("U1", "python3", ACCEPTED_CODE))

    thread = threading.Thread(target=submit_until_stopped)
    thread.start()
    try:
        wait_until(lambda: results)
        run_noj_checked("backup", path, **server.environment)
    finally:
        stop_event.set()
        thread.join()


@pytest.fixture(scope="module")
def old_backup(tmp_path_factory):
    """Written by the current code, from an unmigrated data directory of release 0.1."""
    directory = tmp_path_factory.mktemp("old")
    data_directory = extract_data_directory("0.1", directory / "data")
    run_noj_checked("backup", directory / "site.zip", NOJ_DATA_DIR=data_directory)
    return directory / "site.zip"


def test_backup_is_readable_only_by_owner(old_backup):
    assert old_backup.stat().st_mode & 0o777 == 0o600


def test_backup_rejects_existing_file(old_backup, tmp_path):
    assert "already exists" in run_noj("backup", old_backup, NOJ_DATA_DIR=tmp_path).stderr


def test_backup_reports_files_missing_from_storage(tmp_path):
    [image] = extract_data_directory("0.1", tmp_path).glob("storage/pictures/*")
    image.unlink()
    result = run_noj("backup", tmp_path / "site.zip", NOJ_DATA_DIR=tmp_path)
    assert (result.returncode, image.name in result.stderr) == (1, True)
    assert f"from {tmp_path}/database/db.sqlite3" in result.stderr
    assert "manifest.json" in read_zip_members(tmp_path / "site.zip")


def test_restore_moves_site_from_sqlite_to_postgresql_and_back(start_server, old_backup, tmp_path):
    server = start_server(
        prepare=lambda environment: run_noj_checked("restore", old_backup, **environment),
        **get_services().create_site(),
    )
    assert_serves_release_0_1(server)
    write_backup_under_load(server, tmp_path / "postgresql.zip")

    sqlite_site = {"NOJ_DATA_DIR": tmp_path / "sqlite"}
    run_noj_checked("restore", tmp_path / "postgresql.zip", **sqlite_site)
    run_noj_checked("backup", tmp_path / "sqlite.zip", **sqlite_site)
    expected = read_zip_members(tmp_path / "postgresql.zip")
    actual = read_zip_members(tmp_path / "sqlite.zip")
    assert parse_tables(actual) == parse_tables(expected)
    file_names = [name for name in expected if name.startswith("files/")]
    assert len(file_names) >= 7
    assert [actual[name] for name in file_names] == [expected[name] for name in file_names]


def test_restore_keeps_secret_key_of_earlier_backup(tmp_path):
    backup = RELEASES_DIR / "35fd56b/backup.zip"
    run_noj_checked("restore", backup, NOJ_DATA_DIR=tmp_path)
    expected_key = json.loads(read_zip_members(backup)["manifest.json"])["secret_key"]
    assert (tmp_path / "secret_key").read_text() == expected_key


def test_restore_rejects_non_empty_database(old_backup, tmp_path):
    result = run_noj("restore", old_backup, NOJ_DATA_DIR=extract_data_directory("0.1", tmp_path))
    assert (result.returncode, "is not empty" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("defect", "expected_error"),
    [
        ("truncated", "not a complete backup"),
        ("flipped bit", "is damaged"),
        ("unknown migration", "newer neuro_oj"),
    ],
)
def test_restore_rejects_invalid_backup_before_writing(
    old_backup, tmp_path, defect, expected_error
):
    content, path = bytearray(old_backup.read_bytes()), tmp_path / "invalid.zip"
    content[200] ^= 1
    path.write_bytes(content[:-100] if defect == "truncated" else content)
    if defect == "unknown migration":
        manifest = json.loads(read_zip_members(old_backup)["manifest.json"])
        manifest["migrations"].append(["judging", "9999_next_year"])
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("manifest.json", json.dumps(manifest))
    result = run_noj("restore", path, NOJ_DATA_DIR=tmp_path / "data")
    assert (result.returncode, expected_error in result.stderr) == (2, True)
    assert not list(tmp_path.glob("data/storage/*"))


def test_cleanup_fails_on_copy_of_restored_database(old_backup, tmp_path):
    site = get_services().create_site() | {"NOJ_DATA_DIR": tmp_path}
    run_noj_checked("restore", old_backup, **site)
    assert "deleted: 0" in run_noj_checked("tidy", **site).stdout
    server_url, _, name = site["DATABASE_URL"].rpartition("/")
    with psycopg.connect(f"{server_url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}_copy TEMPLATE {name}")
    result = run_noj("tidy", **site | {"DATABASE_URL": f"{server_url}/{name}_copy"})
    assert (result.returncode, "Another database" in result.stderr) == (2, True)
