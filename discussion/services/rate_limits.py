"""Rate limits for posts and other discussion actions. Setters are exempt."""

from datetime import timedelta

from django.core.cache import cache
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.policies import is_setter
from accounts.selectors.rate_limits import get_retry_after_s
from common.rate_limits import RateLimitError, compute_retry_after_s
from discussion.models import Post

MAX_POSTS_PER_MINUTE = 5
MAX_POSTS_PER_DAY = 100
MAX_ACTIONS_PER_MINUTE = 20  # posts, previews, edits and reports


def consume_action_quota(user: User) -> None:
    """Count one action in the current minute. Raise `RateLimitError` if the quota is used up."""
    if is_setter(user):
        return
    key = f"discussion-actions:{user.pk}:{timezone.now():%H%M}"
    with transaction.atomic():  # the write lock stops concurrent requests from losing a count
        action_count = cache.get(key, 0)
        if action_count >= MAX_ACTIONS_PER_MINUTE:
            raise _build_rate_limit_error()
        cache.set(key, action_count + 1, timeout=60)


def check_post_rate_limit(user: User) -> None:
    """Raise `RateLimitError` if `user` cannot create a post now. Deleted posts count too."""
    posts = Post.objects.filter(author=user)
    if get_retry_after_s(user, posts, time_field="created_at", per_minute=MAX_POSTS_PER_MINUTE):
        raise _build_rate_limit_error()
    retry_after_s = compute_retry_after_s(
        posts,
        time_field="created_at",
        limit=MAX_POSTS_PER_DAY,
        now=timezone.now(),
        window=timedelta(days=1),
    )
    if retry_after_s and not is_setter(user):
        message = _("You can post at most %(count)s times a day.") % {"count": MAX_POSTS_PER_DAY}
        raise RateLimitError(message, retry_after_s)


def _build_rate_limit_error() -> RateLimitError:
    return RateLimitError(_("You are posting too often. Try again in a minute."))
