"""Address test_cases. They only classify addresses, and connect to none."""

import socket

import pytest

from judging.evaluation import proxy
from judging.evaluation.proxy import ForbiddenDestinationError


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.17.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1%eth0", "fd00::1"),
        *("::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::", "ff02::1"),
    ],
)
def test_is_public_address_rejects_non_global_address(address):
    assert not proxy.is_public_address(address)


@pytest.mark.parametrize("address", ["1.1.1.1", "2606:4700::1"])
def test_is_public_address_accepts_global_address(address):
    assert proxy.is_public_address(address)


def test_check_destination_rejects_public_address_of_this_host(monkeypatch):
    monkeypatch.setattr(proxy, "is_public_address", lambda address: True)
    with pytest.raises(ForbiddenDestinationError, match="addresses"):
        proxy.check_destination(socket.AF_INET, "127.0.0.1", 80)


def test_check_destination_allows_only_web_ports(monkeypatch):
    monkeypatch.setattr(proxy, "is_public_address", lambda address: True)
    monkeypatch.setattr(proxy, "is_local_address", lambda family, address: False)
    proxy.check_destination(socket.AF_INET, "127.0.0.1", 443)
    with pytest.raises(ForbiddenDestinationError, match="ports"):
        proxy.check_destination(socket.AF_INET, "127.0.0.1", 5432)
