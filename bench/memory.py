"""Sum the resident memory of a server's processes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bench.server import Server


@dataclass(frozen=True)
class Process:
    pid: int
    parent_pid: int
    resident_mb: float
    mounts: str


@dataclass(frozen=True)
class MemoryUsage:
    web_mb: float
    worker_mb: float
    sandbox_mb: float
    sandbox_process_count: int


def measure_memory(server: Server) -> MemoryUsage:
    processes = list(_iter_processes())
    web = [process for process in processes if process.pid == server.pid]
    workers = [process for process in processes if process.parent_pid == server.pid]
    # Docker containers are not descendants of the worker, so identify them by their mounts.
    sandboxed = [process for process in processes if server.directory.name in process.mounts]
    # Include each instance's parent process: bubblewrap, or Docker's shim.
    sandbox_pids = {pid for process in sandboxed for pid in (process.pid, process.parent_pid)}
    sandbox_processes = [process for process in processes if process.pid in sandbox_pids]
    return MemoryUsage(
        _sum_resident_mb(web),
        _sum_resident_mb(workers),
        _sum_resident_mb(sandbox_processes),
        len(sandbox_processes),
    )


def _sum_resident_mb(processes: list[Process]) -> float:
    return sum(process.resident_mb for process in processes)


def _iter_processes() -> Iterator[Process]:
    for directory in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # the process has exited
            lines = (directory / "status").read_text(errors="replace").splitlines()
            status = {name: value for name, _, value in (line.partition(":") for line in lines)}
            resident_kb = int(status.get("VmRSS", "0").split()[0])
            mounts = (directory / "mountinfo").read_text(errors="replace")
            yield Process(int(directory.name), int(status["PPid"]), resident_kb / 1024, mounts)
