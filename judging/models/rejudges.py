from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Rejudge(models.Model):
    """New judgements of a set of submissions. They count only after the rejudge is applied."""

    class State(models.TextChoices):
        STARTING = "starting", _("Starting")
        OPEN = "open", _("Not applied")
        APPLYING = "applying", _("Applying")
        APPLIED = "applied", _("Applied")
        CANCELED = "cancelled", _("Canceled")

    UNAPPLIED_STATES = (State.STARTING, State.OPEN, State.APPLYING)

    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        verbose_name=_("author"),
        null=True,
        related_name="+",
    )
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)
    subject = models.CharField(_("subject"), max_length=300)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.OPEN)

    class Meta:
        verbose_name = _("rejudge")
        verbose_name_plural = _("rejudges")
        ordering = ("-id",)

    def __str__(self) -> str:
        return _("Rejudge of %(subject)s") % {"subject": self.subject}

    def get_absolute_url(self) -> str:
        return reverse("admin:judging_rejudge_change", args=[self.pk])
