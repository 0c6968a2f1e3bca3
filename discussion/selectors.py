"""Loads editorials, and the data that post cards display."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count

from discussion.models import Editorial, Mute, Post, Report
from discussion.policies.access import DiscussionPolicy, can_report_post, get_edit_error
from problems.models import Problem


def get_editorial(problem: Problem) -> Editorial:
    """Return the problem's editorial, or an unsaved empty one."""
    return Editorial.objects.filter(problem=problem).first() or Editorial(problem=problem)


class PostCard(NamedTuple):
    post: Post
    html: str
    is_redacted: bool
    is_by_editor: bool
    reply_count: int
    is_own: bool
    can_edit: bool
    can_report: bool
    # Only for moderators.
    reports: list[Report]
    is_author_muted: bool


def build_post_cards(policy: DiscussionPolicy, posts: Sequence[Post]) -> list[PostCard]:
    """Return a card for each of `posts`, in a fixed number of queries."""
    problem, post_ids = policy.problem, [post.pk for post in posts]
    editor_ids = {problem.owner_id, *problem.editors.values_list("pk", flat=True)}
    replies = Post.objects.active().filter(thread__in=post_ids)
    reply_counts = dict(replies.values_list("thread").annotate(Count("pk")))
    reports: dict[int, list[Report]] = defaultdict(list)
    muted_user_ids = set()
    if policy.is_moderator:
        for report in Report.objects.filter(post__in=post_ids, is_open=True).select_related(
            "author"
        ):
            reports[report.post_id].append(report)
        mutes = Mute.objects.moderated_by(policy.user).for_problem(problem)
        muted_user_ids = set(mutes.values_list("user", flat=True))
    return [
        PostCard(
            post,
            html=policy.get_post_html(post),
            is_redacted=policy.is_redacted(post),
            is_by_editor=post.author_id in editor_ids,
            reply_count=reply_counts.get(post.pk, 0),
            is_own=policy.is_author(post),
            can_edit=not get_edit_error(policy, post),
            can_report=not policy.is_moderator and can_report_post(policy, post),
            reports=reports[post.pk],
            is_author_muted=post.author_id in muted_user_ids,
        )
        for post in posts
    ]
