from datetime import timedelta

import pytest
from django.db.models.functions import Now

from common.db.leases import LeaseManager
from operations.models import AuditEntry


@pytest.fixture
def leases(db):
    """Any model with a time and an integer will do."""
    return LeaseManager(AuditEntry, "created_at", timedelta(minutes=1), token_field="status_code")


@pytest.fixture
def row(db):
    return AuditEntry.objects.create(created_at=Now() - timedelta(seconds=1), status_code=0)


def test_acquire_increments_token_and_writes_fields(leases, row):
    assert leases.acquire(row.pk, 0, action="claimed")
    assert leases.filter_active().values_list("status_code", "action").get() == (1, "claimed")


def test_acquire_fails_while_lease_is_active(leases, row):
    leases.acquire(row.pk, 0)
    assert leases.acquire(row.pk, 1) is None


def test_acquire_fails_with_stale_token(leases, row):
    leases.acquire(row.pk, 0).release()
    assert leases.acquire(row.pk, 0) is None
    assert leases.acquire(row.pk, 1)


def test_release_with_delay_keeps_row_unavailable(leases, row):
    assert leases.acquire(row.pk, 0).release(delay=timedelta(minutes=1))
    assert not leases.filter_expired().exists()


@pytest.mark.parametrize("method_name", ["update", "renew", "release", "end"])
def test_lost_lease_writes_nothing(leases, row, method_name):
    lost_lease = leases.acquire(row.pk, 0)
    assert leases.acquire(row.pk, 1, force=True, action="second")
    assert not getattr(lost_lease, method_name)(action="first")
    assert leases.filter_active().get().action == "second"
