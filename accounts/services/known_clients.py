"""Records the browsers and IP addresses that have signed in, for the login throttle."""

import secrets

from allauth.core.internal.ratelimit import truncate_ip
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from accounts.models import User

DEVICE_COOKIE = "device"
MAX_AGE_S = 180 * 24 * 3600
MAX_USERS_PER_DEVICE = 30  # a lab computer is shared


def get_network(request: HttpRequest) -> str:
    """Return the client's IPv4 address, or the /64 prefix of its IPv6 address."""
    return str(truncate_ip(request.META.get("REMOTE_ADDR", "")))


def get_device_id(request: HttpRequest, user: User) -> str | None:
    """Return the browser's random ID, if `user` has signed in with it."""
    device_id, *user_ids = _read_device_cookie(request)
    return device_id if str(user.pk) in user_ids else None


def is_known_network(request: HttpRequest, user: User | None) -> bool:
    """Return whether `user`, staff or a user with a private username signed in from here."""
    return bool(cache.get_many({_build_cache_key(request), _build_cache_key(request, user)}))


def _read_device_cookie(request: HttpRequest) -> list[str]:
    """Return the device ID, then the IDs of its users, most recent first."""
    value = request.get_signed_cookie(DEVICE_COOKIE, default="", max_age=MAX_AGE_S) or ""
    return value.split(".")


def _build_cache_key(request: HttpRequest, user: User | None = None) -> str:
    return f"known-network:{get_network(request)}:{user.pk if user else 'all'}"


def record_known_network(request: HttpRequest, user: User) -> None:
    # A staff or private-username login marks the network as known for every account. The sign-up
    # form, which anyone can use, creates neither kind of account.
    is_known_to_all = user.is_staff or user.has_private_username
    cache.set(_build_cache_key(request, None if is_known_to_all else user), True, MAX_AGE_S)


def set_device_cookie(request: HttpRequest, response: HttpResponse, user: User) -> None:
    device_id, *user_ids = _read_device_cookie(request)
    recent_user_ids = list(dict.fromkeys([str(user.pk), *user_ids]))[:MAX_USERS_PER_DEVICE]
    response.set_signed_cookie(
        DEVICE_COOKIE,
        ".".join([device_id or secrets.token_hex(16), *recent_user_ids]),
        max_age=MAX_AGE_S,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
