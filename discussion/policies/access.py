"""Decides what a user may read and do in a discussion. Views get all post text from here."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.safestring import mark_safe
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from accounts.models import User
from discussion.models import DiscussionLock, Editorial, Mute, Post
from discussion.policies.activities import (
    has_open_participation,
    has_unstarted_participation,
    is_in_running_activity,
)
from discussion.rendering import fill_spoiler_placeholders
from judging.models import Submission
from objective.extensions import AttemptVisibility
from objective.models import Attempt
from objective.policies import AttemptVisibilityResolver
from problems.models import Problem


@dataclass
class DiscussionPolicy:
    """The caller must have checked that `problem` is visible to `user`."""

    user: User
    problem: Problem

    @cached_property
    def is_moderator(self) -> bool:
        return self.problem.is_editable_by(self.user)

    @cached_property
    def can_view_spoilers(self) -> bool:
        if self.is_moderator:
            return True
        if self.problem.is_paper:
            return self._has_seen_key()
        return Submission.objects.has_solved(self.user, self.problem)

    def _has_seen_key(self) -> bool:
        """Return whether the user has seen the answer key, after which attempts do not count."""
        attempts = Attempt.objects.filter(user=self.user, paper=self.problem, has_seen_key=True)
        resolver = AttemptVisibilityResolver(self.user, [self.problem.pk])
        contest_ids = set(attempts.values_list("contest_id", flat=True))
        return any(
            resolver.get_visibility(self.problem.pk, contest_id) == AttemptVisibility.ANSWER_KEY
            for contest_id in contest_ids
        )

    @cached_property
    def is_closed(self) -> bool:
        """Whether an activity hides the discussion. Pages must not reveal which check applied."""
        return not self.is_moderator and (
            has_unstarted_participation(self.user)
            or is_in_running_activity(self.problem)
            or has_open_participation(self.user, self.problem, has_solved=self.can_view_spoilers)
        )

    @cached_property
    def is_locked(self) -> bool:
        return DiscussionLock.objects.filter(problem=self.problem).exists()

    @cached_property
    def mute_message(self) -> str:
        """The message for a muted user, or an empty string."""
        mutes = Mute.objects.for_problem(self.problem).filter(user=self.user)
        if (mute := mutes.order_by("expires_at").last()) is None:
            return ""
        expiry_time = f"{localtime(mute.expires_at):%Y-%m-%d %H:%M %Z}"
        text = _("A moderator has muted you until %(time)s.") % {"time": expiry_time}
        return f"{text} {mute.reason}".strip()

    def get_posting_error(self, thread: Post | None = None) -> str:
        """Return why the user cannot post in `thread` (None for a new one), or an empty string."""
        if thread and (thread.is_deleted or thread.is_hidden):
            return _("This thread is closed to new replies.")
        if self.is_moderator:
            return ""
        if self.is_locked:
            return _("A moderator has locked this discussion.")
        if thread and thread.is_locked:
            return _("A moderator has locked this thread.")
        if thread and self.is_redacted(thread):
            return _("You cannot reply while this thread is hidden as a spoiler.")
        return self.mute_message

    def get_visible_posts(self) -> QuerySet[Post]:
        """Return the posts that the user may see.

        A hidden post is visible only to its author and moderators, and its replies only to
        moderators. A deleted post stays visible as a placeholder while it has replies.
        """
        posts = Post.objects.filter(problem=self.problem)
        if self.is_closed:
            return posts.none()
        if self.is_moderator:
            has_open_report = Q(
                Exists(Post.objects.filter(pk=OuterRef("pk"), reports__is_open=True))
            )
            has_replies = Q(Exists(Post.objects.filter(thread=OuterRef("pk"), is_deleted=False)))
            return posts.filter(Q(is_deleted=False) | has_replies | has_open_report)
        has_replies = Q(Exists(Post.objects.active().filter(thread=OuterRef("pk"))))
        return posts.filter(
            Q(is_deleted=False) | has_replies,
            Q(is_hidden=False) | Q(author=self.user),
            Q(thread=None) | Q(thread__is_hidden=False),
        )

    def get_visible_threads(self) -> QuerySet[Post]:
        threads = self.get_visible_posts().filter(thread=None)
        return threads.order_by("-is_pinned", "-last_activity_at", "-pk")

    def get_visible_replies(self, thread: Post) -> QuerySet[Post]:
        return self.get_visible_posts().filter(thread=thread).order_by("pk")

    def is_author(self, post: Post) -> bool:
        return post.author_id == self.user.pk

    def is_redacted(self, post: Post) -> bool:
        """Return whether the whole of `post` is hidden from the user as a spoiler.

        Every post on a paper is a spoiler, because any word can be an answer. So is every reply
        in a spoiler thread, except for the thread's author.
        """
        if self.can_view_spoilers or self.is_author(post):
            return False
        is_in_spoiler_thread = post.root_post.is_spoiler and not self.is_author(post.root_post)
        return self.problem.is_paper or post.is_spoiler or is_in_spoiler_thread

    def get_post_html(self, post: Post) -> str:
        if self.is_redacted(post):
            return ""
        if post.redacted_html and not (self.can_view_spoilers or self.is_author(post)):
            return fill_spoiler_placeholders(post.redacted_html)
        return mark_safe(post.html)

    def get_editorial_html(self, editorial: Editorial) -> str:
        is_spoiler = editorial.is_spoiler or self.problem.is_paper
        if self.is_closed or (is_spoiler and not self.can_view_spoilers):
            return ""
        return mark_safe(editorial.html)


def get_edit_error(policy: DiscussionPolicy, post: Post) -> str:
    if not policy.is_author(post) or post.is_deleted or post.is_hidden:
        return _("You cannot edit this post.")
    return policy.get_posting_error(post.root_post if post.root_post.is_locked else None)


def can_report_post(policy: DiscussionPolicy, post: Post) -> bool:
    return not (
        policy.is_author(post) or post.is_deleted or policy.is_redacted(post) or policy.mute_message
    )
