"""Authentication: passwords, two-factor authentication and single sign-on."""

from typing import Any

from common.environment import env, get_env_choice, get_env_string, get_env_url

from .extras import require_extra
from .mail import SENDS_MAIL
from .security import PUBLIC_HOSTNAME


def _build_oidc_provider(issuer_url: str) -> dict[str, Any]:
    """Return the OpenID Connect provider in django-allauth's format."""
    require_extra("sso", module="jwt", variable="NOJ_OIDC_ISSUER")
    if not (client_id := get_env_string("NOJ_OIDC_CLIENT_ID")):
        raise SystemExit("NOJ_OIDC_CLIENT_ID must be set too, to the ID that the provider issued.")
    return {
        "provider_id": "sso",
        "name": get_env_string("NOJ_OIDC_NAME") or "single sign-on",
        "client_id": client_id,
        "secret": get_env_string("NOJ_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": issuer_url.rstrip("/"), "oauth_pkce_enabled": True},
    }


SIGNUP_OPEN = env.bool("NOJ_SIGNUP_OPEN", True)

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "accounts.issued_passwords.ReservedFormatValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "problem-list"

ACCOUNT_ADAPTER = "accounts.adapters.AccountAdapter"
ACCOUNT_SIGNUP_FIELDS = ["username*", *["email"] * SENDS_MAIL, "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if SENDS_MAIL else "none"
ACCOUNT_USERNAME_BLACKLIST = ["admin"]
# A whole exam room may share one IP address, so the limits per IP address are high.
ACCOUNT_RATE_LIMITS = {
    "login": None,  # the login throttle in `accounts` replaces these two
    "login_failed": None,
    "signup": "600/m/ip",
    "reset_password": "100/m/ip,3/5m/key",
    "reset_password_from_key": "600/m/ip",
}
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
if SENDS_MAIL:
    ACCOUNT_CHANGE_EMAIL = ACCOUNT_EMAIL_NOTIFICATIONS = True
    ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
    PASSWORD_RESET_TIMEOUT = 3600

MFA_ADAPTER = "accounts.adapters.EncryptingMfaAdapter"
MFA_FORMS = {
    "authenticate": "accounts.forms.ThrottledAuthenticateForm",
    "reauthenticate": "accounts.forms.ThrottledReauthenticateForm",
}
MFA_TOTP_ISSUER = PUBLIC_HOSTNAME or "neuro_oj"
MFA_TOTP_TOLERANCE = 1  # time steps, for clock drift on phones
MFA_ALLOW_UNVERIFIED_EMAIL = True  # an email address is optional, and is never used to log in

SOCIALACCOUNT_ADAPTER = "accounts.adapters.SingleSignOnAdapter"
SOCIALACCOUNT_QUERY_EMAIL = True
OIDC_SIGNUP_OPEN = env.bool("NOJ_OIDC_SIGNUP_OPEN", SIGNUP_OPEN)
OIDC_AUTH_METHOD = get_env_choice(
    "NOJ_OIDC_AUTH_METHOD", "auto", "client_secret_basic", "client_secret_post"
)
OIDC_NAME = ""  # empty when single sign-on is off
if _issuer_url := get_env_url("NOJ_OIDC_ISSUER", "https", "http"):
    _provider = _build_oidc_provider(_issuer_url)
    OIDC_NAME = _provider["name"]
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}
