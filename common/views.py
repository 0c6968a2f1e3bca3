from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest
from rest_framework.request import Request


def get_client_ip(request: HttpRequest | Request) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))


@contextmanager
def report_errors(request: HttpRequest, success: str = "") -> Iterator[None]:
    """Turn ValidationError and PermissionDenied into a flash message, or else show `success`."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages[:5]))
    except PermissionDenied as error:
        messages.error(request, str(error))
    else:
        if success:
            messages.success(request, success)


def get_posted_id(request: HttpRequest, name: str) -> int:
    """Return the POST field `name` as a primary key. Raise Http404 if it cannot be one."""
    value = request.POST.get(name, "")
    if not (value.isascii() and value.isdecimal() and len(value) < 19):
        raise Http404
    return int(value)
