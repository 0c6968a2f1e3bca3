"""Run DMOJ's judge in a child process, with its default settings."""

import json
import os
import subprocess
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.directories import create_readable_directory
from bench.errors import BenchError
from bench.peer.installation import SYSTEM_PYTHON, install_dmoj
from bench.workloads import MEMORY_LIMIT_MB, TIME_LIMIT_MS, Workload

NOBODY_UID = 65534
EXECUTORS = {"c": "C11", "cpp": "CPP20", "python3": "PY3"}
RUNTIMES = {"gcc11": "/usr/bin/gcc", "g++20": "/usr/bin/g++", "python3": SYSTEM_PYTHON}


class Peer:
    def __init__(self, process: subprocess.Popen[str], log: Path) -> None:
        self._process = process
        self._log = log

    def wait_for_executors(self, required_executors: set[str]) -> None:
        if required_executors - set(self._read_reply()):
            raise BenchError(f"DMOJ failed a self-test:\n{self._log.read_text()}")

    def judge(self, workload: Workload, source: str) -> tuple[float, list[str], str]:
        """Return the seconds that grading took, each test's verdict, and the error log."""
        request = {
            "problem_id": workload.name,
            "language": EXECUTORS[workload.language],
            "source": source,
            "time_limit": TIME_LIMIT_MS / 1000,
            "memory_limit": MEMORY_LIMIT_MB * 1024,
        }
        print(json.dumps(request), file=self._process.stdin, flush=True)
        reply = self._read_reply()
        return reply["seconds"], reply["verdicts"], reply["log"]

    def _read_reply(self) -> Any:
        assert self._process.stdout is not None
        if line := self._process.stdout.readline():
            return json.loads(line)
        raise BenchError(f"DMOJ's judge has exited:\n{self._log.read_text()}")


@contextmanager
def start_peer(workloads: Collection[Workload]) -> Iterator[Peer]:
    python = install_dmoj()
    executors = {EXECUTORS[workload.language] for workload in workloads}
    user = NOBODY_UID if os.geteuid() == 0 else None  # DMOJ does not support running as root
    with create_readable_directory() as directory, (directory / "judge.log").open("w") as log:
        _write_files(directory, workloads)
        command = [str(python), "driver.py", "--config", "judge.yml", "--no-ansi"]
        with subprocess.Popen(
            [*command, "--only-executors", ",".join(executors)],
            cwd=directory,
            env={"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "HOME": str(directory)},
            stdin=subprocess.PIPE,  # the driver exits at end of file
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            user=user,
            group=user,
            extra_groups=[] if user else None,
        ) as process:
            peer = Peer(process, Path(log.name))
            peer.wait_for_executors(executors)
            yield peer


def _write_files(directory: Path, workloads: Collection[Workload]) -> None:
    """Write tests as plain files, since DMOJ would unpack an archive again for every submission."""
    config = {"problem_storage_globs": [str(directory / "problems/*")], "runtime": RUNTIMES}
    files = {
        "judge.yml": json.dumps(config),
        "driver.py": Path(__file__).with_name("driver.py").read_text(),
    }
    for workload in workloads:
        files |= {f"problems/{workload.name}/{name}": text for name, text in workload.files.items()}
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    for path in directory.rglob("*"):  # regardless of the umask
        path.chmod(0o755 if path.is_dir() else 0o644)
