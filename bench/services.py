"""Temporary PostgreSQL, Redis and S3 servers on loopback, for tests and the drill."""

import secrets
import shutil
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import boto3
import psycopg

from bench.daemons import Daemon, PostgreSQL, find_free_port
from bench.directories import create_readable_directory

S3_KEYS = {"aws_access_key_id": "bench", "aws_secret_access_key": "bench"}


class Services:
    def __init__(self, *, durable: bool = True) -> None:
        self._exit_stack = ExitStack()
        self._directory = self._exit_stack.enter_context(create_readable_directory())
        self._password = secrets.token_hex()
        self._storage_outage_file = self._directory / "storage-fails"
        self.broker_port, self.storage_port = find_free_port(), find_free_port()
        self.database = PostgreSQL(self._directory / "postgresql", durable=durable)
        self.broker = self._create_redis()
        self.storage = self._create_s3()

    def __enter__(self) -> Self:
        with self._exit_stack as stack:
            stack.callback(self.database.stop, signal.SIGQUIT)  # also stops its child processes
            stack.callback(self.broker.stop)
            stack.callback(self.storage.stop)
            for daemon in (self.database, self.broker, self.storage):
                daemon.start()
            self._exit_stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit_stack.close()

    def create_site(self) -> dict[str, str]:
        """Create an empty database and bucket, and return the site's environment variables."""
        name, endpoint = f"site{secrets.token_hex(6)}", f"http://127.0.0.1:{self.storage_port}"
        with psycopg.connect(self.database.get_url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        boto3.client("s3", "us-east-1", endpoint_url=endpoint, **S3_KEYS).create_bucket(Bucket=name)
        return {
            "DATABASE_URL": self.database.get_url(name),
            "NOJ_BROKER_URL": f"redis://:{self._password}@127.0.0.1:{self.broker_port}/0",
            "NOJ_S3_BUCKET": name,
            "NOJ_S3_ENDPOINT": endpoint,
            "NOJ_S3_REGION": "us-east-1",
            "NOJ_S3_ACCESS_KEY": "bench",
            "NOJ_S3_SECRET_KEY": "bench",
            "NOJ_SECRET_KEY": secrets.token_urlsafe(50),
            "NOJ_ENCRYPTION_KEY": secrets.token_urlsafe(50),
        }

    @contextmanager
    def simulate_storage_outage(self) -> Iterator[None]:
        self._storage_outage_file.touch()
        try:
            yield
        finally:
            self._storage_outage_file.unlink()

    def _create_redis(self) -> Daemon:
        program = shutil.which("valkey-server") or "redis-server"
        command = [program, "--bind", "127.0.0.1", "--port", self.broker_port, "--save", ""]
        command += ["--dir", self._directory, "--requirepass", self._password]
        return Daemon(command, self._directory / "redis.log", _build_port_probe(self.broker_port))

    def _create_s3(self) -> Daemon:
        script = Path(__file__).with_name("s3_server.py")
        command = [sys.executable, "-P", script, self.storage_port, self._storage_outage_file]
        return Daemon(command, self._directory / "s3.log", _build_port_probe(self.storage_port))


def _build_port_probe(port: int) -> Callable[[], None]:
    return lambda: socket.create_connection(("127.0.0.1", port)).close()
