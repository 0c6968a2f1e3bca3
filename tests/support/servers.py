"""Starts `noj serve` as a real process."""

import socket
from urllib.parse import urlsplit

from django.conf import settings

from bench.server import Server
from tests.factories.users import PASSWORD
from tests.support.blank_database import copy_blank_database
from tests.support.services import get_services


def create_server(*, prepare=copy_blank_database, force_sqlite=False, **environment):
    """`force_sqlite` selects SQLite and local files even with TEST_ON=services."""
    defaults = {
        "NOJ_ADMIN_PASSWORD": PASSWORD,
        "NOJ_SANDBOX": "bubblewrap",
        "NOJ_LANGUAGES": "c,cpp,python3",  # starts faster than "", which enables all languages
    }
    if settings.ON_SERVICES and not force_sqlite:
        defaults |= get_services().create_site()
    return Server(defaults | environment, prepare, cache=settings.CACHE_DIR)


def open_socket(server):
    url = urlsplit(server.base_url)
    return socket.create_connection((url.hostname, url.port), timeout=30)
