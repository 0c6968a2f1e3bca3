"""The entry point for Celery: the shared application, with the tasks of every installed app."""

from common.celery import app

app.autodiscover_tasks()
