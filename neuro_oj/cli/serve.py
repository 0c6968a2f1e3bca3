import logging
import subprocess
import sys
import threading

import typer

from neuro_oj.bootstrap import initialize_site
from neuro_oj.server.runner import STOP_TIMEOUT_S
from operations.selectors.storage import get_storage_error

from .base import EXIT_CANNOT_RUN, create_typer_app, exit_with_error
from .server_options import HostOption, PortOption, create_web_server
from .site import exit_on_site_error, lock_data_directory

logger = logging.getLogger(__name__)
app = create_typer_app()

RESTART_DELAY_S = 1


@app.command()
def serve(port: PortOption = 8000, host: HostOption = "127.0.0.1") -> None:
    """Run the web server and a worker, with all data in NOJ_DATA_DIR."""
    lock_data_directory()
    server = create_web_server(host, port)
    supervisor = WorkerSupervisor()
    try:
        with exit_on_site_error():
            initialize_site()
            if storage_error := get_storage_error():
                exit_with_error(storage_error)
        print("Starting the sandbox and testing its languages.", flush=True)
        supervisor.start()
        server.run_until_stopped()
    except KeyboardInterrupt:
        pass
    finally:
        supervisor.stop()


class WorkerSupervisor:
    """Restarts a worker process when it exits. The worker stops when its standard input closes."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._stop_event = threading.Event()

    def start(self) -> None:
        if not self._spawn_worker():
            raise typer.Exit(EXIT_CANNOT_RUN)  # the worker has printed its error
        threading.Thread(target=self._restart_on_exit, daemon=True).start()

    def stop(self) -> None:
        self._stop_event.set()
        if self._process and self._process.stdin:
            self._process.stdin.close()
            try:
                self._process.wait(STOP_TIMEOUT_S)
            except subprocess.TimeoutExpired:
                self._process.kill()

    def _spawn_worker(self) -> bool:
        """Return whether the worker became ready, which it reports by printing one line."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "neuro_oj", "worker", "--attached"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # so that Ctrl-C signals only this process
        )
        assert self._process.stdout is not None
        ready_line = self._process.stdout.readline()
        print(ready_line, end="", flush=True)
        return bool(ready_line)

    def _restart_on_exit(self) -> None:
        while self._process:
            exit_status = self._process.wait()
            if self._stop_event.wait(RESTART_DELAY_S):
                return
            logger.error("The worker exited with status %s. Restarting it.", exit_status)
            self._spawn_worker()
