import uuid
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from operations.exceptions import OperationError
from operations.models import Installation
from operations.selectors import storage
from operations.selectors.storage import get_storage_error
from operations.services.cleanup import run_cleanup, run_cleanup_if_due
from operations.services.storage import write_storage_markers
from problems.models import FilePack


@pytest.fixture(autouse=True)
def _isolated_storage(db, settings, tmp_path):
    config = settings.STORAGES["default"]
    location = uuid.uuid4().hex if settings.ON_SERVICES else tmp_path
    options = config.get("OPTIONS", {}) | {"location": location}
    settings.STORAGES = settings.STORAGES | {"default": config | {"OPTIONS": options}}
    write_storage_markers(force=False)


@pytest.fixture
def end_grace_period(monkeypatch):
    return lambda: monkeypatch.setattr(storage, "GRACE_PERIOD", timedelta(seconds=-5))


def store_file(name):
    return default_storage.save(name, ContentFile(b"x"))


def store_unreferenced_package():
    return store_file(f"packages/{uuid.uuid4()}.zip")


def make_cleanup_due():
    Installation.objects.update(last_cleanup_at=timezone.now() - timedelta(days=2))


def test_run_cleanup_deletes_only_old_unreferenced_generated_files(problem, end_grace_period):
    orphan = store_unreferenced_package()
    kept_names = [
        store_file("packages/notes.txt"),
        store_file(f"{uuid.uuid4()}.zip"),
        FilePack.objects.get().file.name,
    ]
    assert run_cleanup() == []
    end_grace_period()
    assert run_cleanup() == [orphan]
    assert not default_storage.exists(orphan)
    assert all(map(default_storage.exists, kept_names))
    assert not get_storage_error()


def test_run_cleanup_deletes_nothing_in_storage_of_other_database(problem, end_grace_period):
    name = store_unreferenced_package()
    Installation.objects.all().delete()
    write_storage_markers(force=False)
    end_grace_period()
    with pytest.raises(OperationError, match="Another database"):
        run_cleanup()
    assert default_storage.exists(name)


def test_run_cleanup_ignores_other_users_of_bucket(problem, end_grace_period):
    store_file(f"photos/{uuid.uuid4()}.jpg")
    for prefix in ("staging", "packages/staging"):  # another site's NOJ_S3_PREFIX
        for directory in ("sites", "packages"):
            store_file(f"{prefix}/{directory}/{uuid.uuid4()}")
    end_grace_period()
    assert run_cleanup() == []


def test_run_cleanup_keeps_files_of_release_without_markers(make_problem, end_grace_period):
    Installation.objects.all().delete()
    for marker in default_storage.listdir("sites")[1]:
        default_storage.delete(f"sites/{marker}")
    name = store_unreferenced_package()
    write_storage_markers(force=False)
    make_problem()
    end_grace_period()
    with pytest.raises(OperationError, match="delete from sites/ in the storage: earlier"):
        run_cleanup()
    default_storage.delete("sites/earlier")
    assert run_cleanup() == [name]


def test_run_cleanup_if_due_deletes_nothing_with_newer_schema(problem, end_grace_period):
    MigrationRecorder(connection).record_applied("next_year", "0001_initial")
    name = store_unreferenced_package()  # a table of the unknown app may refer to it
    make_cleanup_due()
    end_grace_period()
    run_cleanup_if_due()
    assert default_storage.exists(name)


def test_run_cleanup_if_due_runs_once_per_interval(problem, end_grace_period):
    end_grace_period()
    make_cleanup_due()
    for is_kept in (False, True):
        name = store_unreferenced_package()
        run_cleanup_if_due()
        assert default_storage.exists(name) == is_kept


def test_write_storage_markers_does_not_claim_wrong_storage():
    default_storage.delete(f"sites/{Installation.objects.get()}")
    write_storage_markers(force=False)
    assert "not the site's storage" in get_storage_error()
