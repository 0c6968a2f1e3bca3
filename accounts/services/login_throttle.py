"""Limits failed sign-in attempts without letting one client lock out another.

An attempt counts against its browser, its network and its pool, all for one account. There are
three pools: devices that the account has used, known networks, and all other networks. A full pool
blocks no other pool, and leaves each network a small reserve unless the account is staff. One
browser cannot fill a network's counter for passwords, nor one network a pool. No limit spans
several accounts, since one IP address may be a whole exam room.

Every counter's key contains the password hash, so any password reset starts new counters.
"""

from collections.abc import Iterator, Mapping
from ipaddress import IPv6Network
from typing import NamedTuple

from allauth.account.internal.userkit import get_user_by_username
from allauth.core.internal import ratelimit
from allauth.core.internal.ratelimit import RateLimitUsage
from django.conf import settings
from django.http import HttpRequest

from accounts.issued_passwords import has_issued_format
from accounts.models import User
from accounts.services.known_clients import get_device_id, get_network, is_known_network

WINDOW_S = 300


class AttemptLimits(NamedTuple):
    """Failed attempts allowed in `WINDOW_S`. None means no limit."""

    name: str
    per_browser: int
    per_network: int | None = None
    per_pool: int | None = None
    reserve: int = 0  # for each IPv4 address or IPv6 /48, once the pool is full


PASSWORD_LIMITS = AttemptLimits("password", per_browser=10, per_network=25, per_pool=75, reserve=5)
# An issued password has 59 random bits, so it needs no limit that another client could exhaust.
ISSUED_PASSWORD_LIMITS = AttemptLimits("issued", per_browser=100)
CODE_LIMITS = AttemptLimits("code", per_browser=10, per_network=10, per_pool=15)


def throttle_password_attempt(
    request: HttpRequest, username: str, password: str
) -> RateLimitUsage | None:
    """Count an attempt, or return None if it is over the limit. Roll it back if it succeeds.

    A `username` that does not exist is counted in the same way.
    """
    limits = ISSUED_PASSWORD_LIMITS if has_issued_format(password) else PASSWORD_LIMITS
    return _consume_attempt(request, username, get_user_by_username(username), limits)


def throttle_code_attempt(request: HttpRequest, user: User) -> RateLimitUsage | None:
    """Like `throttle_password_attempt`, for a two-factor code."""
    return _consume_attempt(request, user.username, user, CODE_LIMITS)


def _consume_attempt(
    request: HttpRequest, username: str, user: User | None, limits: AttemptLimits
) -> RateLimitUsage | None:
    account_key = f"{limits.name} {username.lower()!r} {user.password if user else ''}"
    for counters in _iter_counter_sets(request, user, limits):
        if usage := _consume_counters(request, account_key, counters):
            return usage
    return None


def _iter_counter_sets(
    request: HttpRequest, user: User | None, limits: AttemptLimits
) -> Iterator[Mapping[str, int | None]]:
    """Yield each set of counters that may admit the request, as limits by counter name."""
    if user and (device_id := get_device_id(request, user)):
        yield {f"device {device_id}": limits.per_browser, "known devices": limits.per_pool}
    network = get_network(request)
    # Tells apart the computers of one room. A client can change it, so the network is counted too.
    browser_id = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
    pool = "known networks" if is_known_network(request, user) else "other networks"
    client_counters = {
        f"browser {network} {browser_id!r}": limits.per_browser,
        f"network {network}": limits.per_network,
    }
    yield client_counters | {pool: limits.per_pool}
    # A staff account can read hidden tests, so its total across all addresses stays bounded.
    if limits.reserve and not (user and user.is_staff):
        yield client_counters | {f"reserve {_get_subscriber_prefix(network)}": limits.reserve}


def _get_subscriber_prefix(network: str) -> str:
    """Widen an IPv6 `network` to its /48, since one subscriber may hold all 65,536 /64s in it."""
    return str(IPv6Network((network, 48), strict=False)) if ":" in network else network


def _consume_counters(
    request: HttpRequest, account_key: str, counters: Mapping[str, int | None]
) -> RateLimitUsage | None:
    """Increment all of `counters`, or none if any is at its limit."""
    total_usage = RateLimitUsage([])
    for name, limit in counters.items():
        if limit is None:
            continue
        usage = ratelimit.consume(
            request,
            app="accounts",
            action="attempt",
            config={"attempt": f"{limit}/{WINDOW_S}s/key"},
            key=f"{account_key} {name}",
        )
        if usage is None:
            total_usage.rollback()
            return None
        total_usage.usage += usage.usage
    return total_usage
