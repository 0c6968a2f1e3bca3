"""Moderation by a problem's editors, for both the discussion pages and the admin."""

from collections.abc import Callable
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.db.batching import run_in_batches
from discussion.models import DiscussionLock, Mute, Post, Report
from problems.models import Problem

FIELD_UPDATES_BY_ACTION: dict[str, dict[str, object]] = {
    "restore": {"is_hidden": False, "hidden_reason": ""},
    "lock": {"is_locked": True},
    "unlock": {"is_locked": False},
    "pin": {"is_pinned": True},
    "unpin": {"is_pinned": False},
    "mark-spoiler": {"is_spoiler": True},
    "unmark-spoiler": {"is_spoiler": False},
}


def update_post_flags(posts: QuerySet[Post], action: str, *, moderator: User) -> None:
    _moderate_in_batches(
        posts, moderator, lambda batch: batch.update(**FIELD_UPDATES_BY_ACTION[action])
    )


def hide_posts(posts: QuerySet[Post], *, moderator: User, reason: str = "") -> None:
    def hide_batch(batch: QuerySet[Post]) -> None:
        batch.update(is_hidden=True, hidden_reason=reason)
        _close_batch_reports(batch)

    _moderate_in_batches(posts, moderator, hide_batch)


def close_reports(posts: QuerySet[Post], *, moderator: User) -> None:
    _moderate_in_batches(posts, moderator, _close_batch_reports)


def _close_batch_reports(batch: QuerySet[Post]) -> None:
    Report.objects.filter(post__in=batch).update(is_open=False, text="")


def set_discussion_locked(problem: Problem, is_locked: bool, *, moderator: User) -> None:
    _require_moderator(problem, moderator)
    if is_locked:
        DiscussionLock.objects.get_or_create(problem=problem)
    else:
        DiscussionLock.objects.filter(problem=problem).delete()


def mute_author(post: Post, *, moderator: User, days: int, reason: str, is_site_wide: bool) -> None:
    _require_moderator(post.problem, moderator)
    if is_site_wide and not moderator.is_superuser:
        raise ValidationError(_("Only an administrator can mute a user site-wide."))
    if post.author is None or post.problem.is_editable_by(post.author):
        raise ValidationError(_("The author of this post cannot be muted."))
    defaults = {"expires_at": timezone.now() + timedelta(days=days), "reason": reason}
    with transaction.atomic():
        scope = None if is_site_wide else post.problem
        Mute.objects.update_or_create(user=post.author, problem=scope, defaults=defaults)


def unmute_author(post: Post, *, moderator: User) -> None:
    mutes = Mute.objects.moderated_by(moderator).for_problem(post.problem)
    mutes.filter(user=post.author_id or 0).delete()


def _moderate_in_batches(
    posts: QuerySet[Post], moderator: User, action: Callable[[QuerySet[Post]], object]
) -> None:
    """Apply `action` to `posts`, skipping those that `moderator` does not moderate."""
    moderated_posts = Post.objects.moderated_by(moderator)
    run_in_batches(
        posts.values_list("pk", flat=True),
        lambda post_ids: action(moderated_posts.filter(pk__in=post_ids)),
    )


def _require_moderator(problem: Problem, user: User) -> None:
    if not problem.is_editable_by(user):
        raise ValidationError(_("Only the problem's editors can moderate its discussion."))
