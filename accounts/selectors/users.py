from django.http import HttpRequest
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from accounts.models import User


def get_authenticated_user(request: HttpRequest | Request) -> User:
    """Return `request.user`, typed as `User`, in a view that requires authentication."""
    if not isinstance(request.user, User):
        raise NotAuthenticated
    return request.user
