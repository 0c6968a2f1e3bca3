from django.db import connection
from django.test.utils import CaptureQueriesContext

from discussion.models import MAX_POST_CHARS, Post, Report
from discussion.services import rate_limits
from tests.factories.discussion import (
    SPOILER_TEXT,
    add_post,
    get_discussion_url,
    send_post_action,
)
from tests.support.pages import build_url, get_html


def test_post_can_be_previewed_created_edited_and_deleted(make_client, student, classmate, problem):
    student_client, other = make_client(student), make_client(classmate)
    preview = student_client.post(get_discussion_url(problem), {"text": "*Hi*", "preview": ""})
    assert b"<em>Hi</em>" in preview.content
    assert not Post.objects.exists()
    for _click in range(2):
        student_client.post(get_discussion_url(problem), {"text": "*Hi*"})
    post = Post.objects.get()
    other.post(build_url("post-detail", post), {"text": "An answer"})
    assert "1 reply" in get_html(student_client, get_discussion_url(problem))

    assert other.post(build_url("post-edit", post), {"text": "Mine"}).status_code == 403
    send_post_action(other, post, "delete")
    student_client.post(build_url("post-edit", post), {"text": SPOILER_TEXT, "is_spoiler": "on"})
    student_client.post(build_url("post-edit", post), {"text": f"{SPOILER_TEXT}!"})
    post.refresh_from_db()
    assert (post.text, post.is_spoiler, post.is_deleted) == (f"{SPOILER_TEXT}!", True, False)

    send_post_action(student_client, post, "delete")
    assert "An answer" in get_html(other, build_url("post-detail", post))
    assert SPOILER_TEXT not in str(list(Post.objects.values()))
    send_post_action(other, post.replies.get(), "delete")
    assert "There are no posts" in get_html(other, get_discussion_url(problem))


def test_post_form_shows_error_for_invalid_text(make_client, student, problem):
    student_client = make_client(student)
    for source, expected_error in (
        (" \r\n ", "required"),
        ("x" * (MAX_POST_CHARS + 1), "at most"),
        ("a\0b", "Null"),
        ("> " * 30 + "deep", "nest"),
        ("|a" * 100 + "\n" + "|:-:" * 100 + "\n" + "|a\n" * 190, "too large"),
    ):
        response = student_client.post(get_discussion_url(problem), {"text": source})
        assert response.status_code == 400
        assert expected_error in str(response.context["form"].errors)


def test_post_form_accepts_maximum_length_code_block(make_client, student, problem):
    student_client = make_client(student)
    longest = "```cpp\r\n" + "int a = b + c;\r\n" * 666 + "```"
    assert student_client.post(get_discussion_url(problem), {"text": longest}).status_code == 302


def test_post_form_rate_limits_posts_and_previews(
    make_client, student, problem, advance_time, monkeypatch
):
    def send_post(**fields):
        return student_client.post(get_discussion_url(problem), fields).status_code

    student_client = make_client(student)
    monkeypatch.setattr(rate_limits, "MAX_POSTS_PER_DAY", 6)
    monkeypatch.setattr(rate_limits, "MAX_ACTIONS_PER_MINUTE", 7)
    assert [send_post(text=number) for number in range(6)] == [302] * 5 + [429]
    assert [send_post(text="x", preview="") for _ in range(2)] == [200, 429]
    advance_time(minutes=1)
    assert [send_post(text=text) for text in "ab"] == [302, 429]


def test_query_count_is_independent_of_post_count(make_client, student, classmate, setter, problem):
    thread = add_post(classmate, problem)
    add_post(student, problem, to=thread)
    clients = make_client(student), make_client(setter)

    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            for client in clients:
                get_html(client, get_discussion_url(problem))
                get_html(client, build_url("post-detail", thread))
        return len(queries)

    add_post(student, problem, "Mine")
    expected_count = count_queries() + 4  # the paginator counts rows only if the page is full
    posts = Post.objects.bulk_create(
        Post(problem=problem, thread=parent, author=author, html=f"Word {number}.")
        for parent in (None, thread)
        for number, author in enumerate([student, classmate] * 12)
    )
    Report.objects.bulk_create(Report(post=post, author=student) for post in posts)
    assert count_queries() == expected_count
    assert "page=2#" in clients[0].get(build_url("post-detail", posts[-1])).url
    assert "Word 23." in get_html(clients[0], build_url("post-detail", posts[-1]))
