import logging
import threading
from collections.abc import Callable

from django.db import DatabaseError, InterfaceError, connection

logger = logging.getLogger(__name__)


def start_daemon_thread(target: Callable[..., None], *args: object) -> None:
    threading.Thread(target=target, args=args, daemon=True).start()


def run_and_log_errors(function: Callable[[], object]) -> None:
    """Call `function` in a long-running thread, which no exception may end."""
    try:
        function()
    except (DatabaseError, InterfaceError) as error:
        logger.error("Database error: %s", error)
        connection.close()
    except Exception:
        logger.exception("Unhandled exception in a worker thread")
