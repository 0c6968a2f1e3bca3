from typing import Any

from allauth.account import signals as allauth_signals
from allauth.mfa.signals import authenticator_added
from django.contrib.auth.models import Group
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import m2m_changed
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from accounts.services.known_clients import record_known_network, set_device_cookie
from accounts.services.roles import sync_staff_flags
from accounts.services.tokens import revoke_login_tokens


@receiver(m2m_changed, sender=User.groups.through)
def sync_staff_flags_with_groups(
    instance: User | Group, action: str, pk_set: set[int] | None, **kwargs: Any
) -> None:
    if action.startswith("post_"):
        user_ids = pk_set or ()
        users = [instance] if isinstance(instance, User) else User.objects.filter(pk__in=user_ids)
        sync_staff_flags(users)


@receiver(authenticator_added)
def revoke_login_tokens_on_mfa_activation(user: User, **kwargs: Any) -> None:
    """Revoke the user's login tokens, which were issued without a second factor."""
    revoke_login_tokens(user)


@receiver([user_logged_in, allauth_signals.password_reset])
def record_network_on_login(request: HttpRequest, user: User, **kwargs: Any) -> None:
    record_known_network(request, user)


@receiver(allauth_signals.user_logged_in)
def set_device_cookie_on_login(
    request: HttpRequest, response: HttpResponse, user: User, **kwargs: Any
) -> None:
    set_device_cookie(request, response, user)
