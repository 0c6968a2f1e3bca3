"""The host's handle on one sandbox instance.

Design: the supervisor connects to a Unix socket in the instance's program directory, which is then
unlinked. Each job is one request and one report on that connection. The next request is sent before
the current report is read, so the instance does not wait for the host.

Threat model: a job may crash or hang the supervisor, or leave files that cannot be deleted. So each
read has a timeout and a size limit, each report is validated, and the container is replaced after
any failure or unclean report.
"""

import os
import select
import shutil
import socket
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

from judging.sandbox.exchange import JobExchange, JobReport
from judging.sandbox.jobs import PROGRAM_DIR, SHARED_DIR, ExecutionResult, Job, SandboxError
from judging.sandbox.launcher import Container, InstanceSpec, Launcher
from judging.sandbox.workspace import make_directory, write_file

START_TIMEOUT_S = 60
REPORT_GRACE_PERIOD_S = 30  # added to the job's wall time limit, which the supervisor enforces
MAX_REPORT_BYTES = 4096
MAX_JOBS_IN_FLIGHT = 2


class SandboxInstance:
    """Runs jobs one at a time, in a container that starts on demand."""

    def __init__(
        self,
        launcher: Launcher,
        spec: InstanceSpec,
        *,
        program_directory: Path,
        shared_directory: Path,
    ) -> None:
        self.spec = spec
        self._launcher = launcher
        self._program_directory = program_directory
        self._mounts = {PROGRAM_DIR: program_directory, SHARED_DIR: shared_directory}
        self._container: Container | None = None
        self._socket: socket.socket | None = None

    @contextmanager
    def install_files(self, files: Mapping[str, bytes]) -> Iterator[None]:
        """Write `files` to PROGRAM_DIR, and delete them on exit."""
        try:
            for name, content in files.items():
                for directory in reversed(Path(name).parents[:-1]):
                    make_directory(self._program_directory / directory)
                write_file(self._program_directory / name, content)
            yield
        finally:
            for path in {self._program_directory / Path(name).parts[0] for name in files}:
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink(missing_ok=True)

    def start(self) -> None:
        """Start the container now, so that its startup is not on another job's wall clock."""
        try:
            self._ensure_running()
        except OSError as error:
            raise self._stop_with_error(error) from error

    def run(self, job: Job) -> ExecutionResult:
        [result] = self.run_jobs([job])
        return result

    def run_jobs(self, jobs: Iterable[Job]) -> Generator[ExecutionResult]:
        """Run `jobs` in order. Each is taken from `jobs` while the previous one is running."""
        unsent = map(JobExchange, jobs)
        in_flight: deque[JobExchange] = deque()
        try:
            while True:
                for exchange in islice(unsent, MAX_JOBS_IN_FLIGHT - len(in_flight)):
                    in_flight.append(exchange)
                    if len(in_flight) == 1:
                        self._ensure_running()
                    self._send_request(exchange)
                if not in_flight:
                    return
                report = self._receive_report(in_flight[0].job)
                with closing(in_flight.popleft()) as finished:
                    result = finished.build_result(report)
                if not report.is_clean:
                    self._stop_container()
                    for exchange in in_flight:
                        self._ensure_running()
                        self._send_request(exchange)
                yield result
        except (OSError, ValueError) as error:
            raise self._stop_with_error(error) from error
        finally:
            if in_flight:
                self._stop_container()  # otherwise the next job would receive a stale report
            for exchange in in_flight:
                exchange.close()

    def interrupt(self) -> None:
        """Kill the running job. It is safe to call from another thread."""
        if connection := self._socket:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def destroy(self) -> None:
        self._stop_container()
        shutil.rmtree(self._program_directory, ignore_errors=True)

    def _stop_with_error(self, error: Exception) -> SandboxError:
        supervisor_log = self._stop_container()
        return SandboxError(f"The sandbox instance failed: {error}. {supervisor_log}".strip())

    def _send_request(self, exchange: JobExchange) -> None:
        assert self._socket is not None
        with suppress(ConnectionError):  # `_receive_report` detects a supervisor that has exited
            exchange.send(self._socket)

    def _receive_report(self, job: Job) -> JobReport:
        assert self._socket is not None
        timeout_s = (job.limits.startup_ms + job.limits.wall_ms) / 1000 + REPORT_GRACE_PERIOD_S
        if not _is_readable(self._socket, timeout_s):
            raise TimeoutError(f"the supervisor sent no report within {timeout_s:g} s")
        try:
            message = self._socket.recv(MAX_REPORT_BYTES)
        except ConnectionResetError:  # it exited with a request unread, but may have reported first
            message = self._socket.recv(MAX_REPORT_BYTES)
        if not message:
            raise ConnectionError("the supervisor exited")
        return JobReport.parse(message)

    def _ensure_running(self) -> None:
        # An idle supervisor sends nothing, so a readable socket means that it has exited.
        if self._socket is None or _is_readable(self._socket, 0):
            self._stop_container()
            self._socket = self._start_container()

    def _start_container(self) -> socket.socket:
        with ExitStack() as stack:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET))
            # Bind through a descriptor, because `sun_path` holds only 107 bytes.
            directory_fd = os.open(self._program_directory, os.O_PATH)
            stack.callback(os.close, directory_fd)
            socket_path = Path(f"/proc/self/fd/{directory_fd}/control")
            listener.bind(str(socket_path))
            stack.callback(socket_path.unlink)
            socket_path.chmod(0o777)
            listener.listen(1)
            self._container = self._launcher.launch(self.spec, self._mounts)
            deadline = time.monotonic() + START_TIMEOUT_S
            while not _is_readable(listener, 0.2):
                if not self._container.is_running() or time.monotonic() > deadline:
                    raise ConnectionError("the supervisor did not start")
            return listener.accept()[0]

    def _stop_container(self) -> str:
        """Return the supervisor's log."""
        connection, container = self._socket, self._container
        self._socket = self._container = None
        if connection:
            connection.close()
        return container.stop() if container else ""


def _is_readable(connection: socket.socket, timeout_s: float) -> bool:
    poller = select.poll()
    poller.register(connection, select.POLLIN)
    return bool(poller.poll(timeout_s * 1000))
