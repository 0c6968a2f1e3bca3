"""The cluster's processes. Each has its own data directory, as on a separate machine."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from bench.daemons import find_free_port
from bench.directories import get_cache_directory
from bench.errors import BenchError
from bench.server import get_inherited_environment

DISK_BYTES = 768 * 2**20
WAIT_TIMEOUT_S = 300


def wait_until(condition: Callable[[], object], description: str) -> None:
    deadline = time.monotonic() + WAIT_TIMEOUT_S
    while not condition():
        if time.monotonic() > deadline:
            raise BenchError(f"Timed out after {WAIT_TIMEOUT_S} s waiting for {description}.")
        time.sleep(0.05)


class Node:
    ready_message: str  # printed when the process is ready

    def __init__(self, directory: Path, environment: Mapping[str, str]) -> None:
        self.disk = directory / "disk"
        self.disk.mkdir(parents=True)
        self.log = directory / "log"
        self.log.touch()
        self.environment = {**get_inherited_environment(), **environment}
        self.environment["NOJ_DATA_DIR"] = str(self.disk / "data")
        self._ready_count = 0
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self._process is not None
        return self._process.pid

    def build_command(self) -> list[str]:
        return [sys.executable, "-m", "neuro_oj"]

    def start(self) -> None:
        self._ready_count = self.log.read_text().count(self.ready_message)
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                self.build_command(), env=self.environment, stdout=log, stderr=log, process_group=0
            )

    def wait_until_ready(self) -> None:
        def is_ready() -> bool:
            if self._process is None or self._process.poll() is not None:
                raise BenchError(f"A process did not start:\n{self.log.read_text()[-3000:]}")
            return self.log.read_text().count(self.ready_message) > self._ready_count

        wait_until(is_ready, "a process to start")

    def stop(self, signal_number: signal.Signals = signal.SIGTERM) -> None:
        if self._process and self._process.poll() is None:
            pid = self.pid
            os.kill(pid, signal_number)
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)
            try:
                self._process.wait(30)
            except subprocess.TimeoutExpired:
                os.kill(pid, signal.SIGKILL)
                raise BenchError(f"Process {pid} did not exit within 30 s of the signal.") from None

    def crash_and_restart(self) -> None:
        self.stop(signal.SIGKILL)
        self.start()


class WebNode(Node):
    ready_message = "neuro_oj is at"

    def __init__(self, directory: Path, environment: Mapping[str, str]) -> None:
        super().__init__(directory, environment)
        self._port = find_free_port()
        self.base_url = f"http://127.0.0.1:{self._port}"

    def build_command(self) -> list[str]:
        return [*super().build_command(), "web", "--port", str(self._port)]


class WorkerNode(Node):
    ready_message = "Judging in"

    def __init__(self, directory: Path, environment: Mapping[str, str]) -> None:
        super().__init__(directory, environment)
        sandbox, warm_up_directory = self.environment["NOJ_SANDBOX"], get_cache_directory("server")
        (warm_up_directory / sandbox).mkdir(exist_ok=True)
        # The cluster directory's name in this path identifies the cluster's sandbox mounts.
        self.temporary_directory = self.disk / directory.parent.name
        self.environment["TMPDIR"] = str(self.temporary_directory)
        self._link = (self.disk / "data" / "cache" / sandbox, warm_up_directory / sandbox)
        self.temporary_directory.mkdir()
        self._link[0].parent.mkdir(parents=True)
        self._link[0].symlink_to(self._link[1])

    def build_command(self) -> list[str]:
        return [*super().build_command(), "worker"]


class SmallDiskWorkerNode(WorkerNode):
    """Its disk is a small tmpfs in its own mount namespace."""

    @property
    def pid(self) -> int:
        wrapper = super().pid
        children = Path(f"/proc/{wrapper}/task/{wrapper}/children")
        wait_until(children.read_text, "bubblewrap to start the worker")
        return int(children.read_text())

    def build_command(self) -> list[str]:
        link, target = self._link
        wrapper: list[object] = ["bwrap", "--dev-bind", "/", "/"]
        wrapper += ["--size", DISK_BYTES, "--tmpfs", self.disk]
        wrapper += ["--dir", self.temporary_directory, "--symlink", target, link]
        return [*map(str, wrapper), *super().build_command()]

    @contextmanager
    def simulate_full_disk(self) -> Iterator[None]:
        filler_path = Path(f"/proc/{self.pid}/root{self.disk}/filler")
        filesystem = os.statvfs(filler_path.parent)
        if filesystem.f_blocks * filesystem.f_frsize != DISK_BYTES:
            raise BenchError(f"{filler_path.parent} is not the drill's own small disk.")
        with filler_path.open("wb", buffering=0) as file:
            with suppress(OSError):
                while True:
                    file.write(bytes(2**20))
            yield
            file.truncate(0)
