"""Logging to standard error, as plain text or JSON."""

from common.environment import get_env_choice

from .core import PROJECT_APPS

_level = get_env_choice("NOJ_LOG_LEVEL", "info", "debug", "warning", "error").upper()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "common.logging.PlainFormatter"},
        "json": {"()": "common.logging.JsonFormatter"},
    },
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": get_env_choice("NOJ_LOG_FORMAT", "plain", "json"),
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        **{name: {"level": _level} for name in ("neuro_oj", *PROJECT_APPS)},
    },
}
