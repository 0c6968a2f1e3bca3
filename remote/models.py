from collections.abc import Iterator
from contextlib import contextmanager

from django.core.validators import MinValueValidator, URLValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.encryption import DecryptionError, build_plaintext_property
from judging.models import Judgement
from problems.models import Problem
from remote.exceptions import RemoteUnavailableError
from remote.protocols import PROTOCOLS
from remote.protocols.interface import RemoteAccount, RemoteJudge


def get_protocol_choices() -> dict[str, str]:
    return {name: name for name in PROTOCOLS}


class RemoteSite(models.Model):
    """Another online judge, and the bot account that submits to it."""

    name = models.CharField(_("name"), max_length=60, unique=True)
    protocol = models.CharField(
        _("protocol"), max_length=30, choices=get_protocol_choices, default="Neuro OJ"
    )
    base_url = models.CharField(
        _("URL"),
        max_length=500,
        validators=[URLValidator(["http", "https"], regex=r"(?i)^https?://[^\s/@?#]+[^\s?#]*\Z")],
        help_text=_("For example, https://judge.example.edu"),
    )
    username = models.CharField(_("bot username"), max_length=150)
    encrypted_password = models.TextField(editable=False)
    encrypted_token = models.TextField(editable=False)
    password = build_plaintext_property("encrypted_password")
    token = build_plaintext_property("encrypted_token")

    paused_until = models.DateTimeField(null=True, editable=False)  # applies to all workers
    failure_count = models.PositiveIntegerField(default=0, editable=False)  # consecutive
    last_error = models.TextField(editable=False)

    class Meta:
        verbose_name = _("remote judge")
        verbose_name_plural = _("remote judges")
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    def filter_if_unchanged(self) -> "models.QuerySet[RemoteSite]":
        """Match this row, unless an admin has changed its account since it was loaded."""
        field_names = ("base_url", "username", "encrypted_password")
        account = {name: getattr(self, name) for name in field_names}
        return RemoteSite.objects.filter(pk=self.pk, **account)

    @contextmanager
    def connect(self) -> Iterator[RemoteJudge]:
        """Yield a client, and afterward store its token if it has a new one."""
        try:
            account = RemoteAccount(self.base_url, self.username, self.password, self.token)
        except DecryptionError as error:  # submissions stay queued, as in any outage
            raise RemoteUnavailableError(str(error)) from error
        try:
            yield PROTOCOLS[self.protocol](account)
        finally:
            if account.token != self.token:
                self.token = account.token
                self.filter_if_unchanged().update(encrypted_token=self.encrypted_token)


class RemoteProblem(models.Model):
    """Links a local problem to the remote problem that judges its submissions."""

    problem = models.OneToOneField(
        Problem,
        models.CASCADE,
        primary_key=True,
        related_name="remote_problem",
        verbose_name=_("problem"),
    )
    site = models.ForeignKey(
        RemoteSite, models.PROTECT, related_name="remote_problems", verbose_name=_("remote judge")
    )
    remote_id = models.CharField(
        _("remote problem ID"), max_length=100, help_text=_("For example, P1001.")
    )
    full_score = models.PositiveSmallIntegerField(
        _("full score"),
        default=100,
        validators=[MinValueValidator(1)],
        help_text=_("The score that counts as accepted, if the remote judge returns no verdict."),
    )
    languages = models.JSONField(default=dict, editable=False)  # versions, by language key

    class Meta:
        verbose_name = _("remote problem")
        verbose_name_plural = _("remote problems")

    def __str__(self) -> str:
        return str(self.problem)


class RemoteSubmission(models.Model):
    """Created just before the code is sent, so that a crash cannot cause a duplicate."""

    judgement = models.OneToOneField(Judgement, models.CASCADE, primary_key=True)
    site = models.ForeignKey(RemoteSite, models.CASCADE, related_name="+")
    remote_id = models.CharField(max_length=100, db_index=True)  # empty until the site responds

    def __str__(self) -> str:
        return self.remote_id
