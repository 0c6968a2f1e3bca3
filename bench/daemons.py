"""Run third-party servers on loopback."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg

from bench.errors import BenchError

START_TIMEOUT_S = 120


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Daemon:
    """A server that can be stopped, and started again on the same port."""

    def __init__(
        self, command: Sequence[object], log: Path, probe: Callable[[], object], **options: Any
    ) -> None:
        self._command = list(map(str, command))
        self._log = log
        self._probe = probe
        self._options = options
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, stdout=log, stderr=log, cwd="/", **self._options
            )
        deadline = time.monotonic() + START_TIMEOUT_S
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError, psycopg.OperationalError):
                self._probe()
                return
            time.sleep(0.05)
        raise BenchError(f"{self._command[0]} did not start:\n{self._log.read_text()[-2000:]}")

    def stop(self, signal_number: signal.Signals = signal.SIGKILL) -> None:
        if self.process:
            self.process.send_signal(signal_number)
            self.process.wait()


class PostgreSQL(Daemon):
    """Initializes `directory` unless it exists. `durable=False` turns fsync off."""

    def __init__(self, directory: Path, *, durable: bool) -> None:
        bin_directory, password_file, data_directory = (
            _find_postgresql_bin_directory(),
            directory / "password",
            directory / "data",
        )
        account = _get_unprivileged_account()
        if not directory.exists():
            directory.mkdir(mode=0o700)
            password_file.write_text(secrets.token_hex())
            for path in (directory, password_file):
                os.chown(path, account.get("user", -1), account.get("group", -1))
            initdb_command = [
                f"{bin_directory}/initdb",
                "--username=noj",
                f"--pwfile={password_file}",
                "--no-sync",
            ]
            initdb_command += [
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                f"--pgdata={data_directory}",
            ]
            subprocess.run(initdb_command, check=True, capture_output=True, cwd="/", **account)
        port = find_free_port()
        self._server_url = f"postgres://noj:{password_file.read_text()}@127.0.0.1:{port}"
        command = [
            bin_directory / "postgres",
            "-D",
            data_directory,
            "-p",
            port,
            "-h",
            "127.0.0.1",
            "-k",
            "",
        ]
        command += ["-N", 200, "-c", f"fsync={durable}"]
        super().__init__(
            command, directory / "log", lambda: psycopg.connect(self.get_url()).close(), **account
        )

    def get_url(self, database: str = "postgres") -> str:
        return f"{self._server_url}/{database}"


class PgBouncer(Daemon):
    """A pooler in session mode for `database_url`, otherwise with PgBouncer's defaults."""

    def __init__(self, directory: Path, database_url: str) -> None:
        upstream, port = urlsplit(database_url), find_free_port()
        credentials = f"{upstream.username}:{upstream.password}"
        self.url = upstream._replace(netloc=f"{credentials}@127.0.0.1:{port}").geturl()
        auth_file, config_file = directory / "userlist.txt", directory / "pgbouncer.ini"
        auth_file.write_text(f'"{upstream.username}" "{upstream.password}"\n')
        config_file.write_text(
            f"[databases]\n* = host={upstream.hostname} port={upstream.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"pool_mode = session\nauth_type = scram-sha-256\nauth_file = {auth_file}\n"
        )
        account = _get_unprivileged_account()
        for path in (directory, auth_file, config_file):
            os.chown(path, account.get("user", -1), account.get("group", -1))
        super().__init__(
            [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", config_file],
            directory / "pgbouncer.log",
            lambda: psycopg.connect(self.url).close(),
            **account,
        )


def _get_unprivileged_account() -> dict[str, Any]:
    """Return `Popen` arguments for a server that does not run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _find_postgresql_bin_directory() -> Path:
    """Debian does not put the server programs on the PATH."""
    initdb_path = max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb")
    )
    if initdb_path is None:
        raise BenchError("PostgreSQL is not installed.")
    return Path(initdb_path).parent
