"""Helpers for the commands that use a site's database and storage."""

import fcntl
import logging
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

from common.environment import DATA_DIR
from common.outages import is_outage
from operations.exceptions import OperationError

from .base import exit_with_error

logger = logging.getLogger(__name__)


def lock_data_directory() -> None:
    """Take an exclusive lock, which the kernel releases when this process ends."""
    descriptor = os.open(DATA_DIR, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        exit_with_error(f"Another `noj serve` is using {DATA_DIR}. Stop it, or set NOJ_DATA_DIR.")
    shutil.rmtree(settings.FILE_UPLOAD_TEMP_DIR)  # partial uploads from a crash
    settings.FILE_UPLOAD_TEMP_DIR.mkdir(mode=0o700)


def describe_database() -> str:
    """Return the database's name and host, for a command to print.

    A shell may lack the service's environment variables, and so select another database.
    """
    name, host = connection.settings_dict["NAME"], connection.settings_dict["HOST"]
    return f"the database {name} at {host}" if host else str(name)


def wait_until_ready(get_error: Callable[[], str]) -> None:
    """Poll until `get_error` returns "", and log each new error. Machines start in any order."""
    logged_error = ""
    while error := get_error():
        if error != logged_error:
            logger.warning("Waiting. %s", error)
            logged_error = error
        connection.close()
        time.sleep(1)


@contextmanager
def exit_on_site_error() -> Iterator[None]:
    """Report an `OperationError` or an outage in one line, without a traceback."""
    try:
        yield
    except OperationError as error:
        exit_with_error(str(error))
    except Exception as error:
        if not is_outage(error):
            raise
        exit_with_error(f"The database or the storage failed: {error}")
