import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import requests

from neuro_oj.server.application import THREAD_COUNT


def test_reads_succeed_while_blocked_writes_exceed_thread_count(start_server):
    server = start_server(force_sqlite=True)
    database_path = Path(server.environment["NOJ_DATA_DIR"], "database", "db.sqlite3")

    def create_tag(index):
        return server.api.call("POST", "tags", json={"name": f"tag-{index}", "kind": "problem"})

    with (
        ThreadPoolExecutor(2 * THREAD_COUNT) as pool,
        closing(sqlite3.connect(database_path)) as lock,
    ):
        lock.execute("BEGIN IMMEDIATE")
        writes = [pool.submit(create_tag, index) for index in range(2 * THREAD_COUNT)]
        wait(writes, timeout=1)  # so that they reach the server
        for path in ("/health/live", "/problems/"):
            assert requests.get(server.base_url + path).status_code == 200
        assert not any(write.done() for write in writes)
        lock.rollback()
        assert len({write.result()["id"] for write in writes}) == 2 * THREAD_COUNT
