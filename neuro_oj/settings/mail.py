"""Outgoing email, which is off unless NOJ_EMAIL_URL is set."""

from typing import Any

from common.environment import env, get_env_string, get_env_url

from .security import PUBLIC_HOSTNAME


def _build_mailer_config(url: str) -> dict[str, Any]:
    if not get_env_string("NOJ_PUBLIC_URL"):
        raise SystemExit("NOJ_PUBLIC_URL must be set too, because the links in emails use it.")
    config = env.email_url_config(url)
    options = {
        "host": config["EMAIL_HOST"],
        "port": config["EMAIL_PORT"],
        "username": config["EMAIL_HOST_USER"],
        "password": config["EMAIL_HOST_PASSWORD"],
        "use_tls": config.get("EMAIL_USE_TLS"),
        "use_ssl": config.get("EMAIL_USE_SSL"),
        "timeout": 10,
    }
    return {"BACKEND": config["EMAIL_BACKEND"], "OPTIONS": options}


_email_url = get_env_url("NOJ_EMAIL_URL", "smtp+tls", "smtp+ssl", "smtp")
SENDS_MAIL = bool(_email_url)
if SENDS_MAIL:
    MAILERS = {"default": _build_mailer_config(_email_url)}
    DEFAULT_FROM_EMAIL = get_env_string("NOJ_EMAIL_FROM") or f"noreply@{PUBLIC_HOSTNAME}"
