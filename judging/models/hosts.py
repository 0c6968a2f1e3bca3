from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

OFFLINE_TIMEOUT = timedelta(seconds=30)  # since `last_seen_at`


class JudgeHostQuerySet(models.QuerySet["JudgeHost"]):
    def with_online_status(self) -> Self:
        """Annotate `is_online` by the database clock, since the clocks of hosts can differ."""
        return self.annotate(is_online=models.Q(last_seen_at__gte=Now() - OFFLINE_TIMEOUT))


class JudgeHost(models.Model):
    """A worker process, with the languages whose self-tests passed on it."""

    name = models.CharField(_("host"), max_length=255)
    pid = models.PositiveIntegerField(_("process ID"), default=0)
    sandbox = models.CharField(_("sandbox"), max_length=20)
    languages = models.JSONField(_("languages"))  # versions, by language key
    images = models.JSONField(_("images"), default=list)
    slot_count = models.PositiveIntegerField(_("slots"), default=1)
    busy_slot_count = models.PositiveIntegerField(_("busy slots"), default=0)
    # The worker claims no judgement while this is set.
    health_error = models.TextField(_("health error"), blank=True)
    last_seen_at = models.DateTimeField(_("last seen"))

    objects = JudgeHostQuerySet.as_manager()
    is_online: bool

    class Meta:
        verbose_name = _("worker")
        verbose_name_plural = _("workers")
        ordering = ("name", "pid")
        constraints = (
            models.UniqueConstraint(fields=["name", "pid"], name="unique_worker_process"),
        )

    def __str__(self) -> str:
        return f"{self.name}:{self.pid}"
