import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Installation(models.Model):
    """A single row that identifies this database. Backups omit it, so a restore gets a new UUID."""

    uuid = models.UUIDField(default=uuid.uuid4, editable=False)
    last_cleanup_at = models.DateTimeField(default=timezone.now)

    class Meta:
        # The admin shows the status page in place of this model's changelist.
        verbose_name = verbose_name_plural = _("status")
        default_permissions = ("view",)

    def __str__(self) -> str:
        return str(self.uuid)


class AuditEntry(models.Model):
    """A staff user's login, change or download. Denied attempts are recorded too."""

    created_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.CharField(_("username"), max_length=150)  # kept after the user is deleted
    ip_address = models.TextField(_("IP address"))
    action = models.TextField(_("action"))
    status_code = models.PositiveSmallIntegerField(_("HTTP status"), null=True)
    details = models.TextField(blank=True)

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")
        ordering = ("-id",)
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"{self.username}: {self.action}"
