"""The only HTTP server that an evaluator can reach: the LLM gateway and the web proxy.

A sandbox instance has only a loopback interface. `noj_runtime.evaluator` listens on it and sends
that socket to the host, which accepts connections on it until the evaluation ends. The evaluator is
untrusted, so its connections and request bodies are bounded.
"""

import json
import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import urlsplit

from judging.evaluation import proxy
from judging.evaluation.gateway import GatewayResponse, LlmGateway, build_error_response

MAX_CONNECTIONS = 64
MAX_BODY_BYTES = 4 * 1024 * 1024
IDLE_TIMEOUT_S = 300
HOP_BY_HOP_HEADERS = ("connection", "keep-alive", "proxy-authorization", "proxy-connection")


@contextmanager
def serve_bridge(gateway: LlmGateway | None) -> Iterator[int]:
    """Yield the file descriptor on which the evaluator must send its listening socket."""
    host_socket, evaluator_socket = socket.socketpair(type=socket.SOCK_SEQPACKET)
    server = BridgeServer(host_socket, gateway)
    thread = threading.Thread(target=server.serve, name="bridge", daemon=True)
    thread.start()
    with host_socket, evaluator_socket:
        try:
            yield evaluator_socket.fileno()
        finally:
            host_socket.shutdown(socket.SHUT_RDWR)
            thread.join()


class BridgeServer:
    def __init__(self, control_socket: socket.socket, gateway: LlmGateway | None) -> None:
        self.gateway = gateway
        self._control_socket = control_socket
        self._connections: set[socket.socket] = set()

    def serve(self) -> None:
        """Receive the listening socket, and serve it until `control_socket` is shut down."""
        _, fds, _, _ = socket.recv_fds(self._control_socket, 16, 1)
        if not fds:
            return
        with socket.socket(fileno=fds[0]) as listener:
            listener.setblocking(False)
            poller = select.poll()
            poller.register(self._control_socket, select.POLLIN)
            while True:
                # At MAX_CONNECTIONS, further connections wait in the listen backlog.
                can_accept = len(self._connections) < MAX_CONNECTIONS
                poller.register(listener, select.POLLIN if can_accept else 0)
                if self._control_socket.fileno() in dict(poller.poll(None if can_accept else 20)):
                    break
                if can_accept:
                    self._accept_connection(listener)
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept_connection(self, listener: socket.socket) -> None:
        with suppress(BlockingIOError, ConnectionError):
            connection, _ = listener.accept()
            self._connections.add(connection)
            threading.Thread(target=self._handle_connection, args=[connection], daemon=True).start()

    def _handle_connection(self, connection: socket.socket) -> None:
        try:
            with connection, suppress(OSError):
                BridgeRequestHandler(connection, ("evaluator", 0), self)  # type: ignore[arg-type]
        finally:
            self._connections.discard(connection)


class BridgeRequestHandler(BaseHTTPRequestHandler):
    server: BridgeServer  # type: ignore[assignment]
    timeout = IDLE_TIMEOUT_S
    rbufsize = 0  # the body must stay in the socket, from which the proxy forwards it

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def dispatch_request(self) -> None:
        """Send a request for a path to the LLM gateway, and any other request to the proxy."""
        if self.path.startswith("/"):
            self._send_json(self._call_gateway())
        else:
            self._forward_request()

    do_CONNECT = do_DELETE = do_GET = do_HEAD = dispatch_request
    do_OPTIONS = do_PATCH = do_POST = do_PUT = dispatch_request

    def _forward_request(self) -> None:
        try:
            url = urlsplit(f"//{self.path}" if self.command == "CONNECT" else self.path)
            upstream = proxy.open_connection(url.hostname or "", url.port or 80)
        except proxy.ForbiddenDestinationError as error:
            self._send_json(build_error_response(403, "address_refused", str(error)))
            return
        except (OSError, ValueError) as error:
            self._send_json(build_error_response(502, "unreachable", str(error)))
            return
        with upstream:
            if self.command == "CONNECT":
                self.connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                target = url._replace(scheme="", netloc="").geturl() or "/"
                upstream.sendall(self._build_request_head(target))
            proxy.forward_traffic(self.connection, upstream)

    def _build_request_head(self, target: str) -> bytes:
        lines = [f"{self.command} {target} {self.request_version}", "Connection: close"]
        lines += [
            f"{name}: {value}"
            for name, value in self.headers.items()
            if name.lower() not in HOP_BY_HOP_HEADERS
        ]
        return "\r\n".join([*lines, "", ""]).encode("latin-1")

    def _call_gateway(self) -> GatewayResponse:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or len(length) > 9 or int(length) > MAX_BODY_BYTES:
            message = f"Content-Length must be an integer from 0 to {MAX_BODY_BYTES}."
            return build_error_response(413, "too_large", message)
        body = self.connection.makefile("rb").read(int(length))
        gateway = self.server.gateway
        if gateway is None or (self.command, self.path) != ("POST", "/v1/chat/completions"):
            return build_error_response(404, "not_found", "There is no such route.")
        return gateway.complete(self.headers.get("Authorization", ""), body)

    def _send_json(self, response: GatewayResponse) -> None:
        body = json.dumps(response.body).encode()
        self.send_response(response.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if response.retry_after.isdecimal():
            self.send_header("Retry-After", response.retry_after)
        self.end_headers()
        self.connection.sendall(body)
