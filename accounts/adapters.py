"""The adapters that configure django-allauth for this site."""

import hashlib
import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext as _
from requests import RequestException

from accounts.models import User
from accounts.services.login_throttle import throttle_password_attempt
from accounts.services.public_names import may_be_student_number, validate_name_available
from common.encryption import decrypt_text, encrypt_text

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(settings.SIGNUP_OPEN)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        """Check availability even if `shallow`, since single sign-on ignores public names."""
        super().clean_username(username, shallow=True)
        validate_name_available(username)
        return username

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        """Throttle every password login: the site, the admin, the API and reauthentication."""
        usage = throttle_password_attempt(request, credentials["username"], credentials["password"])
        if usage is None:
            raise self.validation_error("too_many_login_attempts")
        if user := super().authenticate(request, **credentials):
            usage.rollback()
        return user

    def is_reauthentication_required(self, **options: Any) -> bool:
        """Skip reauthentication for a user who has only single sign-on, and so no password."""
        methods = self.get_reauthentication_methods(self.request.user)
        return bool(methods and super().is_reauthentication_required(**options))

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _build_public_url(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _build_public_url(super().get_email_confirmation_url(request, emailconfirmation))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if not settings.SENDS_MAIL:
            return
        host = urlsplit(settings.PUBLIC_URL).netloc
        site_context = {"current_site": {"name": host, "domain": host}}
        try:
            super().send_mail(template_prefix, email, context | site_context)
        except OSError as error:
            logger.error("Cannot send email %s through NOJ_EMAIL_URL: %s", template_prefix, error)
            messages.error(self.request, _("The email could not be sent. Try again later."))


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return bool(settings.OIDC_SIGNUP_OPEN)

    def on_authentication_error(self, request: HttpRequest, provider: Any, **kwargs: Any) -> None:
        if isinstance(kwargs.get("exception"), RequestException):
            raise kwargs["exception"]  # `handle_provider_outage` reports it

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Any:
        """Hash the issuer into the UID, since a subject ID is unique only within its issuer."""
        identity = f"{sociallogin.provider.app.settings['server_url']} {sociallogin.account.uid}"
        sociallogin.account.uid = hashlib.sha256(identity.encode()).hexdigest()
        return super().populate_user(request, sociallogin, data)

    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> User:
        """Make the username private if it may be a student number, as a provider's often is."""
        claims = sociallogin.provider.extract_common_fields(sociallogin.account.extra_data)
        # Sign-up rejects the format of private usernames, but a later roster must match this one.
        if form is None and _is_unused_student_number(claims["username"] or ""):
            sociallogin.user.username = claims["username"]
        user: User = super().save_user(request, sociallogin, form)
        if may_be_student_number(user.username):
            user.has_private_username, user.public_name = True, None
            user.save(update_fields=["has_private_username"])
        return user


def _is_unused_student_number(username: str) -> bool:
    try:
        User._meta.get_field("username").run_validators(username)
    except ValidationError:
        return False
    matching_users = User.objects.filter(
        Q(username__iexact=username) | Q(public_name__iexact=username)
    )
    return may_be_student_number(username) and not matching_users.exists()


def _build_public_url(url: str) -> str:
    """Rebase `url` on NOJ_PUBLIC_URL for an email, since the requester controls the Host header."""
    return f"{settings.PUBLIC_URL}{urlsplit(url).path}"


class EncryptingMfaAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    """Encrypts two-factor secrets at rest."""

    def encrypt(self, text: str) -> str:
        return encrypt_text(text)

    def decrypt(self, encrypted_text: str) -> str:
        return decrypt_text(encrypted_text)
