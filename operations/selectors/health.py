"""Health checks. Each returns an error message, or "" if its component works."""

from datetime import timedelta

from django.db import DatabaseError, InterfaceError, connection
from django.utils.translation import gettext as _
from kombu.exceptions import OperationalError as BrokerError

from common.celery import app
from judging.models import Judgement

from .status import list_queue_stats, list_workers
from .storage import get_storage_error

MAX_HEALTHY_WAIT = timedelta(minutes=5)


def get_health_errors() -> dict[str, str]:
    """Return each component's error message or "", by its name in `/health`.

    If the database fails, the other checks are skipped, since they need it.
    """
    if database_error := get_database_error():
        return {"database": database_error}
    return {
        "database": "",
        "storage": get_storage_error(),
        "broker": _get_broker_error(),
        "workers": _get_worker_error(),
        "queue": _get_queue_error(),
    }


def get_database_error() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except (DatabaseError, InterfaceError) as error:
        return _("The database cannot be reached: %(error)s") % {"error": error}
    return ""


def _get_broker_error() -> str:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except BrokerError as error:
        return _(
            "The broker cannot be reached, so judging starts up to a second late: %(error)s"
        ) % {"error": error}
    return ""


def _get_worker_error() -> str:
    if any(worker.is_online and not worker.health_error for worker in list_workers()):
        return ""
    return _("No healthy worker is online.")


def _get_queue_error() -> str:
    longest_wait_s = list_queue_stats()[Judgement.Priority.LIVE].longest_wait_s
    if longest_wait_s <= MAX_HEALTHY_WAIT.total_seconds():
        return ""
    return _("A submission has been waiting for more than 5 minutes.")
