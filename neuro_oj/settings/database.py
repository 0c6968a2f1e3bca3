"""The database and the cache: SQLite and memory by default, or PostgreSQL."""

from typing import Any

from common.environment import ensure_data_directory, env, get_env_string, get_env_url

from .extras import require_extra


def build_database_config() -> dict[str, Any]:
    url = get_env_url("DATABASE_URL", "postgres", "postgresql")
    return _build_postgresql_config(url) if url else _build_sqlite_config()


def _build_sqlite_config() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": ensure_data_directory("database") / "db.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # BEGIN IMMEDIATE waits for the write lock, whereas upgrading a read lock can fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def _build_postgresql_config(url: str) -> dict[str, Any]:
    require_extra("postgres", module="psycopg", variable="DATABASE_URL")
    config = env.db_url_config(url, engine="common.db.postgresql")
    options = {
        "application_name": "neuro_oj",
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "tcp_user_timeout": 30_000,
    }
    options |= config.get("OPTIONS", {})
    return {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, **config, "OPTIONS": options}


DATABASES = {"default": build_database_config()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The cache holds the login rate limits, so all web processes share it and it must not be culled.
CACHES = {
    "default": {
        "BACKEND": "common.db.postgresql.cache.AdvisoryLockCache"
        if get_env_string("DATABASE_URL")
        else "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
