from django.urls import reverse

from discussion.models import Post
from problems.models import Problem
from tests.factories.discussion import (
    SPOILER_TEXT,
    add_post,
    send_post_action,
)
from tests.support.pages import get_html

POST_ADMIN_URL = "/admin/discussion/post/"


def test_admin_is_limited_to_editable_problems(make_client, student, setter, other_setter, problem):
    post, editor_client, other = (
        add_post(student, problem),
        make_client(setter),
        make_client(other_setter),
    )
    send_post_action(editor_client, post, "mute", days=1, reason="Cool down")
    for path, expected_text in (
        (POST_ADMIN_URL, SPOILER_TEXT),
        ("/admin/discussion/mute/", "Cool down"),
    ):
        assert expected_text in get_html(editor_client, path)
        assert expected_text not in get_html(other, path)
    assert SPOILER_TEXT not in get_html(other, f"{POST_ADMIN_URL}{post.pk}/change/")
    for client, is_hidden in ((other, False), (editor_client, True)):
        client.post(POST_ADMIN_URL, {"action": "hide_selected", "_selected_action": post.pk})
        assert Post.objects.get().is_hidden == is_hidden
    editor_client.post(reverse("admin:problems_problem_delete", args=[problem.pk]), {"post": "yes"})
    assert not Problem.objects.exists()
