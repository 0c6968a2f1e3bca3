"""The PostgreSQL backend behind a real PgBouncer in session mode."""

from contextlib import closing

import pytest
from django.db.utils import ConnectionHandler

from bench.daemons import PgBouncer
from bench.directories import create_readable_directory
from neuro_oj.settings.database import build_database_config
from tests.support.services import get_services


@pytest.fixture(scope="module")
def pooler_url():
    with create_readable_directory() as directory:
        pooler = PgBouncer(directory, get_services().database.get_url())
        try:
            pooler.start()
            yield pooler.url
        finally:
            pooler.stop()


@pytest.fixture
def get_idle_timeout(monkeypatch, django_db_blocker):
    def query_idle_timeout(database_url):
        monkeypatch.setenv("DATABASE_URL", database_url)
        connection = ConnectionHandler({"default": build_database_config()})["default"]
        with django_db_blocker.unblock(), closing(connection):
            connection.set_autocommit(False)  # begins a transaction and takes the write lock
            with connection.cursor() as cursor:
                cursor.execute("SHOW idle_in_transaction_session_timeout")
                return cursor.fetchone()[0]

    return query_idle_timeout


def test_connect_sets_idle_timeout_through_pgbouncer(pooler_url, get_idle_timeout):
    assert [get_idle_timeout(pooler_url) for _ in range(2)] == ["1min", "1min"]


def test_connect_keeps_idle_timeout_from_database_url(get_idle_timeout):
    query = "?options=-c%20idle_in_transaction_session_timeout%3D5s"
    assert get_idle_timeout(get_services().database.get_url() + query) == "5s"
