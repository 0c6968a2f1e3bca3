"""Two web processes and two workers, which share only PostgreSQL, Redis and S3."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg

from bench.directories import create_readable_directory
from bench.drill.nodes import SmallDiskWorkerNode, WebNode, WorkerNode
from bench.options import Sandbox
from bench.services import Services

ADMIN_PASSWORD = "only for the drill"


@dataclass(frozen=True)
class Cluster:
    directory: Path
    services: Services
    web_nodes: tuple[WebNode, WebNode]
    workers: tuple[SmallDiskWorkerNode, WorkerNode]
    lease_s: int

    def execute_sql(self, statement: str) -> list[Any]:
        with psycopg.connect(self.web_nodes[0].environment["DATABASE_URL"]) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []


@contextmanager
def start_cluster(*, lease_s: int, second_sandbox: Sandbox) -> Iterator[Cluster]:
    with ExitStack() as stack:
        directory, services = (
            stack.enter_context(create_readable_directory()),
            stack.enter_context(Services()),
        )
        web_environment = services.create_site() | {
            "NOJ_ADMIN_PASSWORD": ADMIN_PASSWORD,
            "NOJ_SUBMISSIONS_PER_MINUTE": "0",
            "NOJ_JUDGE_SLOTS": "2",
            "NOJ_LEASE_SECONDS": str(lease_s),
        }
        worker_environment = web_environment | {
            "NOJ_LOG_LEVEL": "debug",
            "NOJ_LANGUAGES": "python3",
        }
        first_environment = worker_environment | {"NOJ_SANDBOX": Sandbox.BUBBLEWRAP}
        second_environment = worker_environment | {
            "NOJ_SANDBOX": second_sandbox,
            "NOJ_LANGUAGES": "python3,c",
        }
        web_nodes = (
            WebNode(directory / "web-1", web_environment),
            WebNode(directory / "web-2", web_environment),
        )
        workers = (
            SmallDiskWorkerNode(directory / "worker-1", first_environment),
            WorkerNode(directory / "worker-2", second_environment),
        )
        for node in (*workers, *web_nodes):  # all at once, on an empty database
            stack.callback(node.stop)
            node.start()
        for node in (*web_nodes, *workers):
            node.wait_until_ready()
        yield Cluster(directory, services, web_nodes, workers, lease_s)
