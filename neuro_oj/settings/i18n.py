"""Languages, formats and the default time zone."""

from pathlib import Path

from common.environment import get_env_choice, get_env_time_zone

TIME_ZONE = get_env_time_zone("NOJ_TIME_ZONE")
LANGUAGE_CODE = "en"  # outside a request: in logs, commands, and text that a worker stores
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文"), ("vi", "Tiếng Việt")]
SITE_LANGUAGE = get_env_choice("NOJ_SITE_LANGUAGE", "auto", *dict(LANGUAGES))
LOCALE_PATHS = [Path(__file__).resolve().parents[1] / "locale"]
FORMAT_MODULE_PATH = "neuro_oj.formats"
