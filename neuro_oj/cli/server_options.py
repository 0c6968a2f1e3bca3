"""The options that `noj serve` and `noj web` share."""

from typing import Annotated

import typer

from neuro_oj.server.runner import WebServer

from .base import exit_with_error

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="Use 0 for any free port.")]
HostOption = Annotated[str, typer.Option(help="Use 0.0.0.0 to accept other machines.")]


def create_web_server(host: str, port: int) -> WebServer:
    try:
        return WebServer(host, port)
    except OSError as error:
        exit_with_error(
            f"Cannot listen on {host} port {port}: {error.strerror}. Try another --port."
        )
