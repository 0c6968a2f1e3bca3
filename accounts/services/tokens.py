"""API tokens. Only a digest of each is stored.

A login token comes from the API's login route. A named token is created on the tokens page.
"""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from knox.models import AuthToken

from accounts.models import TokenName, User

LOGIN_TOKEN_LIFETIME = timedelta(days=30)
MAX_TOKEN_COUNT = 100  # of each kind, for each user


@transaction.atomic
def create_login_token(user: User) -> str:
    """Create a login token for `user`.

    A script may log in on every run, so the oldest login tokens are deleted at the limit.
    """
    login_tokens = AuthToken.objects.filter(user=user, name=None).order_by("-created")
    for old_token in login_tokens[MAX_TOKEN_COUNT - 1 :]:
        old_token.delete()
    _token, secret = AuthToken.objects.create(user, LOGIN_TOKEN_LIFETIME)
    return str(secret)


@transaction.atomic
def create_named_token(user: User, name: str, lifetime: timedelta) -> str:
    if TokenName.objects.filter(token__user=user).count() >= MAX_TOKEN_COUNT:
        message = _("You have reached the limit of %(limit)s tokens. Revoke one first.")
        raise ValidationError(message % {"limit": MAX_TOKEN_COUNT})
    token, secret = AuthToken.objects.create(user, lifetime)
    TokenName.objects.create(token=token, text=name)
    return str(secret)


def revoke_login_tokens(user: User) -> None:
    AuthToken.objects.filter(user=user, name=None).delete()
