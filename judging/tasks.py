import logging

from common.celery import app
from judging.services.queue import WAKE_WORKER_TASK
from judging.signals import work_enqueued

logger = logging.getLogger(__name__)


@app.task(name=WAKE_WORKER_TASK)
def wake_slots() -> None:
    """Make this worker check the queue. The message has no payload: the queue is the database."""
    logger.debug("The broker reported new work.")
    work_enqueued.send(None)
