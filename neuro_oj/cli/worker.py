import logging
import os
import signal
import sys
import warnings
from contextlib import suppress
from typing import Annotated

import typer
from celery.exceptions import SecurityWarning

from judging.sandbox import SandboxError
from judging.worker.process import Worker
from judging.worker.threads import start_daemon_thread
from neuro_oj.cli.base import create_typer_app, exit_with_error
from neuro_oj.cli.local_judging import open_configured_sandbox
from neuro_oj.cli.site import exit_on_site_error, wait_until_ready
from operations.models import Installation
from operations.selectors.health import get_database_error
from operations.selectors.schema import is_schema_current
from operations.selectors.secrets import get_encryption_error
from operations.selectors.storage import get_storage_error

logger = logging.getLogger(__name__)
app = create_typer_app()


@app.command("worker")
def run_worker(
    attached: Annotated[
        bool, typer.Option(help="Stop when standard input closes. `noj serve` uses this.")
    ] = False,
) -> None:
    """Run only a worker, on this host or another. `noj serve` already starts one."""
    # Celery's warning about root does not apply: messages have no payload, and sandboxes drop root.
    warnings.simplefilter("ignore", SecurityWarning)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would import every view
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), exit_on_site_error():
        if attached:
            start_daemon_thread(_stop_when_stdin_closes)
        else:
            wait_until_ready(_get_startup_error)
            if encryption_error := get_encryption_error():
                logger.error("%s", encryption_error)
        _judge_until_stopped()


def _get_startup_error() -> str:
    if database_error := get_database_error():
        return database_error
    if not is_schema_current() or not Installation.objects.exists():
        return "The database is not set up yet. Start `noj web` or `noj serve`."
    return get_storage_error()


def _judge_until_stopped() -> None:
    with open_configured_sandbox() as sandbox:
        try:
            worker = Worker(sandbox, get_storage_error)
        except SandboxError as error:
            exit_with_error(f"{error} Run `noj doctor` for details.")
        ready_message = f"Judging in {sandbox.name}: {', '.join(worker.language_versions)}."
        worker.run(on_ready=lambda: print(ready_message, flush=True))


def _stop_when_stdin_closes() -> None:
    while os.read(sys.stdin.fileno(), 4096):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
