"""Creates posts and editorials, and requests their pages."""

from django.urls import reverse

from discussion.policies.access import DiscussionPolicy
from discussion.selectors import get_editorial
from discussion.services.editorials import save_editorial
from discussion.services.posts import create_post

SPOILER_TEXT = "sort-both-halves"


def add_post(user, problem, text=SPOILER_TEXT, *, to=None, is_spoiler=False):
    return create_post(DiscussionPolicy(user, problem), to, text=text, is_spoiler=is_spoiler)


def publish_editorial(problem, text=SPOILER_TEXT, *, is_spoiler=True):
    revision = get_editorial(problem).revision
    save_editorial(problem, text=text, is_spoiler=is_spoiler, revision=revision, publish=True)


def get_discussion_url(problem, name="thread-list"):
    return reverse(name, args=[problem.display_id])


def send_post_action(client, post, action, **fields):
    path = reverse("post-action", args=[post.uuid])
    return client.post(path, {"action": action, **fields}, follow=True)


def fetch_discussion_pages(client, problem, *posts):
    """Return the concatenated HTML of every page of the discussion, the editorial and `posts`."""
    paths = [
        get_discussion_url(problem),
        get_discussion_url(problem, "editorial-detail"),
        get_discussion_url(problem, "editorial-edit"),
    ]
    for post in posts:
        paths += [post.get_absolute_url(), reverse("post-edit", args=[post.uuid])]
    return "".join(client.get(path, follow=True).content.decode() for path in paths)
