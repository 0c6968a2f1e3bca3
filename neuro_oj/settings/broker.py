"""Celery and its broker: a directory by default, or Redis.

A message only wakes the workers. The database is the record of pending work.
"""

import re
from typing import Any

from kombu.common import Broadcast

from common.environment import ensure_data_directory, get_env_url

from .extras import require_extra


def _build_file_broker_config() -> dict[str, Any]:
    return {
        "broker_url": "files://localhost",
        "broker_transport": "judging.worker.file_transport:Transport",
        "broker_transport_options": {"directory": str(ensure_data_directory("broker"))},
    }


def _build_redis_broker_config(url: str) -> dict[str, Any]:
    require_extra("redis", module="redis", variable="NOJ_BROKER_URL")
    # Every worker gets each message, since only some may have the language or a free slot.
    queue = Broadcast("work")
    uses_tls = url.startswith(("rediss", "valkeys"))
    return {
        "broker_url": re.sub("^valkey", "redis", url),
        "broker_transport_options": {
            "socket_timeout": 1,
            "socket_connect_timeout": 1,
            "max_retries": 0,
        },
        "broker_use_ssl": uses_tls and {"ssl_cert_reqs": "required"},
        "task_queues": [queue],
        "task_default_queue": "work",
        # Otherwise the producer assumes a direct exchange, and fills a list that nothing reads.
        "task_routes": {"*": {"declare": [queue.exchange]}},
    }


_broker_url = get_env_url("NOJ_BROKER_URL", "redis", "rediss", "valkey", "valkeys")

CELERY = {
    **(_build_redis_broker_config(_broker_url) if _broker_url else _build_file_broker_config()),
    # Workers also poll each second. So a producer does not retry, and a worker reconnects forever.
    "task_publish_retry": False,
    "broker_connection_max_retries": None,
    "task_ignore_result": True,
    "worker_cancel_long_running_tasks_on_connection_loss": True,
    "worker_enable_remote_control": False,
    "worker_hijack_root_logger": False,
    "worker_prefetch_multiplier": 0,
}
