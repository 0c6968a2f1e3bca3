"""Connects an evaluator that has network permission to public web servers only.

The evaluator is untrusted, and the worker may be on a private network, so this guards against SSRF.
"""

import ipaddress
import select
import socket
from contextlib import suppress

WEB_PORTS = (80, 443)  # no database, broker or admin port, even on a public address
CONNECT_TIMEOUT_S = 10
GLOBAL_IPV6 = ipaddress.ip_network("2000::/3")


class ForbiddenDestinationError(Exception):
    pass


def is_public_address(ip_address: str) -> bool:
    address = ipaddress.ip_address(ip_address.partition("%")[0])
    # IPv4-mapped, NAT64, 6to4 and Teredo addresses can each embed a private IPv4 address.
    if isinstance(address, ipaddress.IPv6Address) and (
        address not in GLOBAL_IPV6 or address.sixtofour or address.teredo
    ):
        return False
    return address.is_global and not address.is_multicast


def is_local_address(family: int, ip_address: str) -> bool:
    """Return whether `ip_address` belongs to this host, by trying to bind it.

    The host itself may have a public address.
    """
    with suppress(OSError), socket.socket(family) as probe:
        probe.bind((ip_address, 0))
        return True
    return False


def check_destination(family: int, ip_address: str, port: int) -> None:
    if not is_public_address(ip_address) or is_local_address(family, ip_address):
        raise ForbiddenDestinationError("Only public IP addresses are allowed.")
    if port not in WEB_PORTS:
        raise ForbiddenDestinationError("Only ports 80 and 443 are allowed.")


def open_connection(host: str, port: int) -> socket.socket:
    """Resolve `host` once and connect to a checked address, which prevents DNS rebinding."""
    address_infos = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    for family, *_, socket_address in address_infos:
        check_destination(family, str(socket_address[0]), port)
    for *_, socket_address in address_infos[:3]:
        with suppress(OSError):
            return socket.create_connection((str(socket_address[0]), port), CONNECT_TIMEOUT_S)
    raise OSError(f"Cannot connect to {host} on port {port}.")


def forward_traffic(evaluator: socket.socket, server: socket.socket) -> None:
    """Copy data in both directions until either socket reaches EOF."""
    routes = {evaluator.fileno(): (evaluator, server), server.fileno(): (server, evaluator)}
    poller = select.poll()
    for fd in routes:
        poller.register(fd, select.POLLIN)
    while True:
        for fd, _ in poller.poll():
            source, destination = routes[fd]
            if not (chunk := source.recv(65536)):
                return
            destination.sendall(chunk)
