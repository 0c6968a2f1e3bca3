from typing import Any

from django.conf import settings
from django.http import HttpRequest


def get_account_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "signup_open": settings.SIGNUP_OPEN,
        "sends_mail": settings.SENDS_MAIL,
        "single_sign_on": settings.OIDC_NAME,
    }
