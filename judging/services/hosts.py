"""Maintains the `JudgeHost` row of each worker process."""

import os
import socket
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db.models import Q
from django.db.models.functions import Now

from judging.models import JudgeHost

# Long enough to reboot the only host that has some language, while its submissions stay queued.
STALE_WORKER_TIMEOUT = timedelta(minutes=10)


def get_worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def register_worker(
    sandbox_name: str, language_versions: Mapping[str, str], images: Sequence[str], **status: Any
) -> None:
    """Create or update this process's row. `status` holds further `JudgeHost` fields."""
    identity = {"name": socket.gethostname(), "pid": os.getpid()}
    fields = {
        "sandbox": sandbox_name,
        "languages": language_versions,
        "images": images,
        "last_seen_at": Now(),
        **status,
    }
    if not JudgeHost.objects.filter(**identity).update(**fields):
        JudgeHost.objects.create(**identity, **fields)


def delete_stale_workers(own_language_keys: Collection[str]) -> None:
    """Delete the workers that timed out, and the exited ones that this worker replaces.

    Only a running worker calls this, so the site still accepts submissions while all are down.
    """
    replaced_ids = [
        host.pk
        for host in JudgeHost.objects.filter(name=socket.gethostname())
        if not _is_process_running(host.pid) and set(host.languages).issubset(own_language_keys)
    ]
    is_timed_out = Q(last_seen_at__lt=Now() - STALE_WORKER_TIMEOUT)
    stale = JudgeHost.objects.filter(Q(pk__in=replaced_ids) | is_timed_out)
    if stale.exists():
        stale.delete()


def _is_process_running(pid: int) -> bool:
    return Path(f"/proc/{pid}").exists()
