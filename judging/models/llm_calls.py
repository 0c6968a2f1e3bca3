from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .submissions import Submission


class LlmCall(models.Model):
    """One request to the LLM provider. It outlives its submission, or deletion would refund it."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        verbose_name=_("user"),
        null=True,
        related_name="+",
    )
    submission = models.ForeignKey(
        Submission, models.SET_NULL, verbose_name=_("submission"), null=True, related_name="+"
    )
    created_at = models.DateTimeField(_("created at"), default=timezone.now)
    model = models.CharField(_("model"), max_length=200)
    prompt_tokens = models.PositiveIntegerField(_("prompt tokens"))
    completion_tokens = models.PositiveIntegerField(_("completion tokens"))
    status = models.PositiveIntegerField(_("HTTP status"))  # 0 if the provider did not respond

    class Meta:
        verbose_name = _("LLM call")
        verbose_name_plural = _("LLM calls")
        indexes = (models.Index(fields=["user", "created_at"]), models.Index(fields=["created_at"]))

    def __str__(self) -> str:
        return f"Call {self.pk}"
