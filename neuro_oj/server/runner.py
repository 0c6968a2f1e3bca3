"""Runs the site under uvicorn, for `noj serve` and `noj web`."""

import gc
import ipaddress
import os
import resource
import signal
import socket
from types import FrameType

import uvicorn
from django.conf import settings
from django.urls import reverse

from .application import SiteApplication
from .request_limits import HeaderLimitProtocol

STOP_TIMEOUT_S = 10
OPEN_FILE_LIMIT = 16_384  # each long poll uses a descriptor, and the usual limit is 1,024
LISTEN_BACKLOG = 2048


class WebServer(uvicorn.Server):
    """Binds at once, so a port conflict raises `OSError` early. Listens only when it runs."""

    def __init__(self, host: str, port: int) -> None:
        # Uvicorn raises the signal again after it has stopped, and callers must then clean up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self._host = host
        self._listener = _bind_socket(host, port)
        _allow_all_hosts_if_public(self._listener)
        self._application = SiteApplication()
        config = uvicorn.Config(
            self._application,
            interface="asgi3",
            http=HeaderLimitProtocol,
            ws="none",
            lifespan="off",
            log_config=None,
            server_header=False,
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            timeout_graceful_shutdown=STOP_TIMEOUT_S,
        )
        super().__init__(config)

    def run_until_stopped(self) -> None:
        _raise_open_file_limit()
        _preload_views()
        self._listener.listen(LISTEN_BACKLOG)
        port = self._listener.getsockname()[1]
        print(f"neuro_oj is at http://{self._host}:{port}/ (Ctrl-C stops it).", flush=True)
        self.run([self._listener])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._application.begin_shutdown()
        super().handle_exit(sig, frame)


def _raise_open_file_limit() -> None:
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft_limit = max(soft_limit, min(OPEN_FILE_LIMIT, hard_limit))
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft_limit, hard_limit))


def _preload_views() -> None:
    """Import every view and freeze the heap, since a full garbage collection stops all threads."""
    reverse("admin:index")
    gc.collect()
    gc.freeze()


def _bind_socket(host: str, port: int) -> socket.socket:
    family, socket_type, protocol, _, socket_address = socket.getaddrinfo(
        host, port, type=socket.SOCK_STREAM
    )[0]
    listener = socket.socket(family, socket_type, protocol)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.bind(socket_address)
    return listener


def _allow_all_hosts_if_public(listener: socket.socket) -> None:
    """Allow any Host header if `listener` is not on loopback and NOJ_ALLOWED_HOSTS is unset.

    Students on a LAN may use any of this machine's names. The settings cannot decide this, since
    `--host` is parsed after they load.
    """
    is_loopback = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
    if not is_loopback and "NOJ_ALLOWED_HOSTS" not in os.environ:
        settings.ALLOWED_HOSTS = ["*"]
