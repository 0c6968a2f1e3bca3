"""Run `noj serve` on a temporary data directory."""

import os
import re
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from bench.client import Client
from bench.directories import create_readable_directory, get_cache_directory
from bench.errors import BenchError

REPOSITORY_ROOT = Path(__file__).resolve().parent.parent
BASE_URL_PATTERN = re.compile(r"is at (http://\S+)/ ")
START_TIMEOUT_S = 600  # a first start precompiles headers
STOP_TIMEOUT_S = 30
SITE_VARIABLE_PREFIXES = ("NOJ_", "DATABASE_URL")


class Server:
    """`prepare` is called with the server's environment before it starts, to seed its data."""

    base_url: str
    api: Client  # signed in as the admin
    process: subprocess.Popen[bytes]

    def __init__(
        self,
        environment: Mapping[str, str],
        prepare: Callable[[Mapping[str, str]], None] | None = None,
        *,
        cache: Path | None = None,
        program: Sequence[str | Path] = (sys.executable, "-m", "neuro_oj"),
    ) -> None:
        self._exit_stack = ExitStack()
        self._program = program
        self._port = 0
        self.directory = self._exit_stack.enter_context(create_readable_directory())
        self.log = self.directory / "serve.log"
        self.environment = self._build_environment(environment)
        self._prepare = prepare
        data_directory = Path(self.environment["NOJ_DATA_DIR"])
        data_directory.mkdir(mode=0o700)
        (data_directory / "cache").symlink_to(cache or get_cache_directory("server"))

    def __enter__(self) -> Self:
        with self._exit_stack as stack:
            if self._prepare:
                self._prepare(self.environment)
            self.start()
            self._exit_stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit_stack.close()

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def worker_pid(self) -> int:
        children_files = Path(f"/proc/{self.pid}/task").glob("*/children")
        [worker_pid] = [
            int(pid) for children in children_files for pid in children.read_text().split()
        ]
        return worker_pid

    def stop(self) -> None:
        _stop_process(self.process)

    def start(self) -> None:
        """Start the server, or restart it with the same data directory and port."""
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                [*self._program, "serve", "--port", str(self._port)],
                cwd=REPOSITORY_ROOT,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                start_new_session=True,  # so that Ctrl-C reaches it only through `stop`
            )
        self._exit_stack.callback(_stop_process, self.process)
        self.base_url = _wait_for_base_url(self.process, self.log)
        self._port = int(self.base_url.rpartition(":")[2])
        self.api = self._exit_stack.enter_context(closing(Client(self.base_url)))
        if password := self.environment["NOJ_ADMIN_PASSWORD"]:
            self.api.sign_in("admin", password)

    def _build_environment(self, extra: Mapping[str, str]) -> dict[str, str]:
        return {
            **get_inherited_environment(),
            "NOJ_JUDGE_SLOTS": "1",
            "NOJ_LOG_LEVEL": "WARNING",
            "NOJ_ADMIN_PASSWORD": secrets.token_urlsafe(),
            **extra,
            "NOJ_DATA_DIR": str(self.directory / "data"),
            "TMPDIR": str(self.directory),  # identifies this server's sandbox mounts
        }


def get_inherited_environment() -> dict[str, str]:
    """Omit the caller's settings, which could select a real site or affect the measurement."""
    prefixes = (*SITE_VARIABLE_PREFIXES, "DJANGO_")
    return {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}


def _wait_for_base_url(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + START_TIMEOUT_S
    while process.poll() is None and time.monotonic() < deadline:
        if match := BASE_URL_PATTERN.search(log.read_text()):
            return match[1]
        time.sleep(0.1)
    raise BenchError(f"`noj serve` did not start. It printed:\n{log.read_text()}")


def _stop_process(process: subprocess.Popen[bytes]) -> None:
    process.send_signal(signal.SIGINT)
    try:
        process.wait(STOP_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
