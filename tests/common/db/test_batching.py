import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now

from common.db import batching
from common.db.batching import batch_job, resume_pending_jobs, run_in_batches
from common.models import PendingJob
from problems.models import Tag
from tests.support.batch_jobs import finish_pending_jobs
from tests.support.cli import run_noj

LARGE_COUNT = batching.MAX_INLINE_ITEM_COUNT + 20
failing_names = set()


@batch_job("tests.create_tags")
def create_tags(count):
    def create_batch(names):
        if failing_names & set(names):
            raise RuntimeError("simulated crash")
        Tag.objects.bulk_create([Tag(name=name) for name in names], ignore_conflicts=True)

    run_in_batches([f"batch-{index}" for index in range(count)], create_batch)


@batch_job("tests.create_urgent_tag", is_urgent=True)
def create_urgent_tag():
    run_in_batches(["batch-urgent"], lambda names: Tag.objects.create(name=names[0]))


def count_tags():
    return Tag.objects.filter(name__startswith="batch-").count()


def test_run_in_batches_processes_each_item_once_in_order(db):
    batches = []
    run_in_batches(range(500), batches.append)
    assert len(batches) > 1
    assert [item for batch in batches for item in batch] == list(range(500))


def test_start_finishes_small_job_in_callers_transaction(db):
    create_tags.start(count=3)
    assert (count_tags(), PendingJob.objects.count()) == (3, 0)


def test_start_runs_large_job_only_after_commit(db, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        create_tags.start(count=LARGE_COUNT)
        assert (count_tags(), PendingJob.objects.count()) == (0, 1)
    assert (count_tags(), PendingJob.objects.count()) == (LARGE_COUNT, 0)


def test_start_defers_small_job_after_inline_timeout(db, monkeypatch):
    monkeypatch.setattr(batching, "INLINE_TIMEOUT_S", -1)
    create_tags.start(count=3)
    assert (count_tags(), PendingJob.objects.count()) == (0, 1)


def test_start_leaves_no_job_after_rollback(db):
    with transaction.atomic():
        create_tags.start(count=LARGE_COUNT)
        transaction.set_rollback(True)
    assert not PendingJob.objects.exists()


def test_worker_continues_job_after_caller_timeout(
    db, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr(batching, "CALLER_TIMEOUT_S", -1)
    with django_capture_on_commit_callbacks(execute=True):
        create_tags.start(count=LARGE_COUNT)
    assert count_tags() == 0
    resume_pending_jobs()
    assert (count_tags(), PendingJob.objects.count()) == (LARGE_COUNT, 0)


def test_worker_resumes_crashed_job_once_lease_expires(db, django_capture_on_commit_callbacks):
    failing_names.add(f"batch-{LARGE_COUNT - 1}")
    with django_capture_on_commit_callbacks(execute=True):
        create_tags.start(count=LARGE_COUNT)
    failing_names.clear()
    resume_pending_jobs()
    assert 0 < count_tags() < LARGE_COUNT
    finish_pending_jobs()
    assert count_tags() == LARGE_COUNT


def test_resume_urgent_jobs_skips_older_job(db, monkeypatch):
    monkeypatch.setattr(batching, "INLINE_TIMEOUT_S", -1)
    create_tags.start(count=3)
    create_urgent_tag.start()
    PendingJob.objects.update(lease_expires_at=Now() - timedelta(seconds=1))
    resume_pending_jobs(is_urgent_only=True)
    assert (count_tags(), PendingJob.objects.get().name) == (1, "tests.create_tags")


@pytest.mark.long
def test_every_job_is_registered_at_startup(tmp_path):
    root = Path(__file__).parents[3]
    sources = [path for app in settings.PROJECT_APPS for path in (root / app).rglob("*.py")]
    declared_names = {
        name for path in sources for name in re.findall(r'@batch_job\("(.+)"', path.read_text())
    }
    script = "from common.db.batching import _functions_by_name; print(*_functions_by_name)"
    result = run_noj("shell", "--no-imports", "-c", script, NOJ_DATA_DIR=str(tmp_path))
    assert set(result.stdout.split()) == declared_names
