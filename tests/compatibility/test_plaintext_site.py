"""Upgrading and restoring a site that had plaintext secrets and public student numbers."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from tests.compatibility import plaintext_site
from tests.compatibility.plaintext_site import (
    API_KEY,
    BOT_PASSWORD,
    BOT_TOKEN,
    PLAINTEXTS,
    SEED,
    TOTP_SECRET,
)
from tests.support.cli import run_noj, run_noj_checked
from tests.support.services import get_services

pytestmark = pytest.mark.long

STORED_PLAINTEXTS = {API_KEY, BOT_PASSWORD, BOT_TOKEN, SEED, TOTP_SECRET}
PRINT_SECRETS = """
import json
from common.encryption import decrypt_text
from operations.selectors.secrets import iter_stored_secrets
print(json.dumps([decrypt_text(secret.text) for secret in iter_stored_secrets()]))
"""


def decrypt_secrets(**environment):
    return set(
        json.loads(run_noj_checked("shell", "-v0", "-c", PRINT_SECRETS, **environment).stdout)
    )


def find_plaintexts(content):
    return {text for text in PLAINTEXTS if text.encode() in content}


def read_database_files(data_directory):
    return b"".join(path.read_bytes() for path in data_directory.glob("database/*"))


def query_database(data_directory, sql):
    with closing(sqlite3.connect(data_directory / "database/db.sqlite3")) as database:
        return set(database.execute(sql))


@pytest.fixture(scope="module")
def old_site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("old") / "data"
    variables = {"NOJ_DATA_DIR": directory, "DJANGO_SETTINGS_MODULE": "neuro_oj.settings"}
    subprocess.run(
        [sys.executable, plaintext_site.__file__], env=os.environ | variables, check=True
    )
    run_noj_checked("backup", directory.parent / "site.zip", NOJ_DATA_DIR=directory)
    (directory / "encryption_key").unlink()
    assert find_plaintexts(read_database_files(directory)) == {*PLAINTEXTS}
    return directory


@pytest.fixture(scope="module")
def upgraded_site(old_site, tmp_path_factory):
    directory = shutil.copytree(old_site, tmp_path_factory.mktemp("new") / "data")
    run_noj_checked("migrate", NOJ_DATA_DIR=directory)
    run_noj_checked("backup", directory.parent / "site.zip", NOJ_DATA_DIR=directory)
    return directory


def test_migration_leaves_no_plaintext_in_sqlite_files(upgraded_site):
    assert find_plaintexts(read_database_files(upgraded_site)) == set()
    assert decrypt_secrets(NOJ_DATA_DIR=upgraded_site) == STORED_PLAINTEXTS


def test_migration_deletes_only_sessions_with_secrets(upgraded_site):
    assert query_database(upgraded_site, "SELECT session_key FROM django_session") == {
        ("ordinary",)
    }


def test_migration_hides_only_student_numbers(upgraded_site):
    sql = (
        "SELECT username, public_name, solved_count"
        " FROM accounts_user JOIN judging_userstats ON user_id = id"
    )
    assert query_database(upgraded_site, sql) == {
        ("teacher", "teacher", 1),
        ("1001", None, 0),
        ("1002", None, 0),
        ("1003", "1003", 1),
        ("s1004", None, 0),
        ("grace", "grace", 1),
        ("neo42", "neo42", 1),
    }


def test_backup_contains_no_plaintext_key_or_session(upgraded_site):
    with zipfile.ZipFile(upgraded_site.parent / "site.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert find_plaintexts(content) == set()
    assert (upgraded_site / "encryption_key").read_bytes() not in content
    assert (upgraded_site / "secret_key").read_bytes() not in content
    assert b'"ordinary"' not in content  # a session key, which is the value of the cookie


def test_restore_encrypts_plaintext_backup(old_site, tmp_path):
    run_noj_checked("restore", old_site.parent / "site.zip", NOJ_DATA_DIR=tmp_path)
    assert find_plaintexts(read_database_files(tmp_path)) == set()
    assert decrypt_secrets(NOJ_DATA_DIR=tmp_path) == STORED_PLAINTEXTS


def test_restore_without_key_keeps_secrets_until_key_is_supplied(upgraded_site, tmp_path):
    result = run_noj_checked("restore", upgraded_site.parent / "site.zip", NOJ_DATA_DIR=tmp_path)
    assert "cannot be decrypted: 5" in result.stderr
    shutil.copy(upgraded_site / "encryption_key", tmp_path)
    assert decrypt_secrets(NOJ_DATA_DIR=tmp_path) == STORED_PLAINTEXTS


def test_restore_with_old_key_is_readable_on_another_machine(upgraded_site, tmp_path):
    site, old_key = get_services().create_site(), (upgraded_site / "encryption_key").read_text()
    first_machine = site | {"NOJ_DATA_DIR": tmp_path / "first", "NOJ_OLD_ENCRYPTION_KEYS": old_key}
    run_noj_checked("restore", upgraded_site.parent / "site.zip", **first_machine)
    assert decrypt_secrets(**site, NOJ_DATA_DIR=tmp_path / "second") == STORED_PLAINTEXTS


def test_web_on_postgresql_requires_encryption_key(tmp_path):
    result = run_noj(
        "web", **get_services().create_site() | {"NOJ_ENCRYPTION_KEY": "", "NOJ_DATA_DIR": tmp_path}
    )
    assert (result.returncode, "Set NOJ_ENCRYPTION_KEY" in result.stderr) == (2, True)
