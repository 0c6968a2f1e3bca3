"""Sign users in without a request to the server."""

from django.conf import settings
from django.test import Client
from django.utils.crypto import get_random_string

from accounts.models import User


def create_session_headers(user: User) -> dict[str, str]:
    client, token = Client(), get_random_string(32)
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    cookies = f"{name}={client.cookies[name].value}; {settings.CSRF_COOKIE_NAME}={token}"
    return {"Cookie": cookies, "X-CSRFToken": token}
