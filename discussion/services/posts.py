"""Users' actions on posts. Every `post` and `thread` must be in `policy.get_visible_posts()`."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from discussion.models import Post, Report
from discussion.policies.access import DiscussionPolicy, can_report_post, get_edit_error
from discussion.rendering import render_post
from discussion.services.rate_limits import check_post_rate_limit


def create_post(
    policy: DiscussionPolicy, thread: Post | None, *, text: str, is_spoiler: bool
) -> Post:
    _raise_if_error(policy.get_posting_error(thread))
    rendered = render_post(text)
    with transaction.atomic():
        fields = {"problem": policy.problem, "thread": thread, "author": policy.user, "text": text}
        last_post = Post.objects.filter(author=policy.user).order_by("created_at", "pk").last()
        if last_post and (
            duplicate := policy.get_visible_posts().filter(pk=last_post.pk, **fields).first()
        ):
            if is_spoiler:
                Post.objects.filter(pk=duplicate.pk).update(is_spoiler=True)
            return duplicate  # the form was submitted twice
        check_post_rate_limit(policy.user)
        post = Post.objects.create(**fields, is_spoiler=is_spoiler, **rendered._asdict())
        Post.objects.filter(pk=post.root_post.pk).update(last_activity_at=post.created_at)
    return post


def update_post(policy: DiscussionPolicy, post: Post, *, text: str, is_spoiler: bool) -> None:
    """`is_spoiler` cannot be cleared: a moderator may have set it, and replies inherit it."""
    _raise_if_error(get_edit_error(policy, post))
    spoiler_fields = {"is_spoiler": True} if is_spoiler else {}
    Post.objects.active().filter(pk=post.pk).update(
        text=text, edited_at=timezone.now(), **spoiler_fields, **render_post(text)._asdict()
    )


def delete_post(policy: DiscussionPolicy, post: Post) -> None:
    if not policy.is_author(post):
        raise ValidationError(_("You can delete only your own posts."))
    Post.objects.filter(pk=post.pk).update(is_deleted=True, text="", html="", redacted_html="")


def report_post(policy: DiscussionPolicy, post: Post, *, reason: str) -> None:
    """Report `post` to the moderators. A user's repeated report of the same post is ignored."""
    if not can_report_post(policy, post):
        raise ValidationError(_("You cannot report this post."))
    if not reason:
        raise ValidationError(_("Enter a reason for the report."))
    defaults = {"reason": reason, "text": post.text}
    Report.objects.get_or_create(post=post, author=policy.user, defaults=defaults)


def _raise_if_error(message: str) -> None:
    if message:
        raise ValidationError(message)
