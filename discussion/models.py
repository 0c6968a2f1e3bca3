import uuid
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.models import Viewer
from problems.models import Problem

MAX_POST_CHARS = 10_000
MAX_REASON_CHARS = 300


class PostQuerySet(models.QuerySet["Post"]):
    def moderated_by(self, user: Viewer) -> Self:
        return self.filter(problem__in=Problem.objects.editable_by(user))

    def active(self) -> Self:
        return self.filter(is_deleted=False, is_hidden=False)


class Post(models.Model):
    """The first post of a thread, or a reply. Display it only through `DiscussionPolicy`."""

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    problem = models.ForeignKey(
        Problem, models.CASCADE, db_index=False, related_name="+", verbose_name=_("problem")
    )
    thread = models.ForeignKey("self", models.CASCADE, null=True, related_name="replies")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        db_index=False,
        related_name="+",
        verbose_name=_("author"),
    )
    created_at = models.DateTimeField(_("posted"), default=timezone.now)
    edited_at = models.DateTimeField(null=True)
    last_activity_at = models.DateTimeField(default=timezone.now)  # of the thread's last post
    is_spoiler = models.BooleanField(_("spoiler"), default=False)
    is_deleted = models.BooleanField(default=False)  # the text is erased, and replies remain
    is_hidden = models.BooleanField(_("hidden"), default=False)
    is_locked = models.BooleanField(_("locked"), default=False)
    is_pinned = models.BooleanField(_("pinned"), default=False)
    hidden_reason = models.CharField(max_length=MAX_REASON_CHARS, blank=True)
    text = models.TextField(_("text"))
    html = models.TextField()
    redacted_html = models.TextField()  # `html` with spoiler placeholders; empty if it needs none

    objects = PostQuerySet.as_manager()

    class Meta:
        verbose_name = pgettext_lazy("in a discussion", "post")
        verbose_name_plural = pgettext_lazy("in a discussion", "posts")
        indexes = (
            models.Index(
                fields=["problem", "thread", "-is_pinned", "-last_activity_at"], name="threads"
            ),
            models.Index(fields=["author", "created_at"], name="posts_by_author"),
        )

    def __str__(self) -> str:
        return gettext("Post %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("post-detail", args=[self.uuid])

    @property
    def root_post(self) -> "Post":
        """The first post of this post's thread."""
        return self.thread or self


class Report(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, db_index=False, related_name="reports")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=MAX_REASON_CHARS)
    text = models.TextField()  # a copy, since the author can edit the post; erased on closing
    is_open = models.BooleanField(default=True)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=["post", "author"], name="reported_once"),)

    def __str__(self) -> str:
        return self.reason


class MuteQuerySet(models.QuerySet["Mute"]):
    def active(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def for_problem(self, problem: Problem) -> Self:
        """Return the active mutes that apply to `problem`, including site-wide ones."""
        return self.active().filter(Q(problem=problem) | Q(problem=None))

    def moderated_by(self, user: Viewer) -> Self:
        if user.is_superuser:
            return self
        return self.filter(problem__in=Problem.objects.editable_by(user))


class Mute(models.Model):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user")
    )
    problem = models.ForeignKey(  # null for a site-wide mute
        Problem, models.CASCADE, null=True, related_name="+", verbose_name=_("problem")
    )
    expires_at = models.DateTimeField(_("expires"))
    reason = models.CharField(_("reason"), max_length=MAX_REASON_CHARS, blank=True)

    objects = MuteQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("muted user"), _("muted users")

    def __str__(self) -> str:
        return self.user.public_name or f"#{self.user_id}"


class DiscussionLock(models.Model):
    """While this row exists, only the problem's editors can post in its discussion."""

    problem = models.OneToOneField(Problem, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.problem)


class Editorial(models.Model):
    """Editors change `draft`. Other users see `html`, which is the last published version."""

    problem = models.OneToOneField(Problem, models.CASCADE, primary_key=True, related_name="+")
    revision = models.PositiveIntegerField(default=0)  # detects concurrent edits
    published_at = models.DateTimeField(null=True)
    is_spoiler = models.BooleanField(default=True)
    has_unpublished_changes = models.BooleanField(default=False)
    draft = models.TextField()
    html = models.TextField()

    def __str__(self) -> str:
        return str(self.problem)
