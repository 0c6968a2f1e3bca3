"""Runs functions with Django set up on a real server's database, in a separate process."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import django


def start_site_process(server):
    """Return an executor. Its functions must be importable, and their results picklable."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, _set_up_django, (server.environment,))


def _set_up_django(environment):
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="neuro_oj.settings")
    django.setup()
