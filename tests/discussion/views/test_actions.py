import pytest

from discussion.models import Mute, Post, Report
from discussion.services import rate_limits
from tests.factories.discussion import (
    SPOILER_TEXT,
    add_post,
    fetch_discussion_pages,
    get_discussion_url,
    send_post_action,
)
from tests.support.pages import build_url, get_html

POST_ADMIN_URL = "/admin/discussion/post/"


def test_report_hide_and_restore_change_post_visibility(
    make_client, student, classmate, setter, other_setter, problem
):
    post = add_post(student, problem)
    reply = add_post(classmate, problem, f"{SPOILER_TEXT} too", to=post)
    author, reader, moderator = map(make_client, (student, classmate, setter))
    for _click in range(2):
        send_post_action(reader, post, "report", reason="Unmarked")
    assert Report.objects.count() == 1
    author.post(build_url("post-edit", post), {"text": "Innocent"})
    assert "Unmarked" not in fetch_discussion_pages(author, problem, post)
    assert all(
        expected_text in get_html(moderator, get_discussion_url(problem))
        for expected_text in ("Unmarked", SPOILER_TEXT)
    )
    assert "Innocent" in get_html(moderator, f"{POST_ADMIN_URL}?reported=yes")

    for outsider in (reader, make_client(other_setter)):
        send_post_action(outsider, post, "hide")
    assert Post.objects.active().count() == 2
    send_post_action(moderator, post, "hide", reason="Be kind")
    assert "Innocent" not in (pages := fetch_discussion_pages(reader, problem, post, reply))
    assert SPOILER_TEXT not in pages
    assert "Be kind" in get_html(author, get_discussion_url(problem))
    assert author.post(build_url("post-edit", post), {"text": "Again"}).status_code == 400
    assert "Innocent" not in get_html(moderator, f"{POST_ADMIN_URL}?reported=yes")
    send_post_action(moderator, post, "restore")
    assert "Innocent" in get_html(reader, get_discussion_url(problem))


@pytest.fixture
def post(student, problem):
    return add_post(student, problem)


@pytest.fixture
def get_post_permissions(make_client, make_problem, student, problem, post, advance_time):
    """Return whether the student can reply, edit, start a thread and post on another problem."""
    client = make_client(student)
    urls = (
        build_url("post-detail", post),
        build_url("post-edit", post),
        get_discussion_url(problem),
        get_discussion_url(make_problem()),
    )

    def can_post(url):
        advance_time(minutes=1)
        return client.post(url, {"text": f"Post {Post.objects.count()}"}).status_code == 302

    return lambda: list(map(can_post, urls))


def test_thread_lock_blocks_replies_and_edits(make_client, setter, post, get_post_permissions):
    send_post_action(make_client(setter), post, "lock")
    assert get_post_permissions() == [False, False, True, True]
    send_post_action(make_client(setter), post, "unlock")
    assert all(get_post_permissions())


def test_discussion_lock_blocks_posts_until_moderator_unlocks(
    make_client, student, setter, problem, get_post_permissions
):
    lock_url = get_discussion_url(problem, "discussion-lock")
    make_client(setter).post(lock_url, {"action": "lock"})
    make_client(student).post(lock_url, {"action": "unlock"})
    assert get_post_permissions() == [False, False, False, True]
    make_client(setter).post(lock_url, {"action": "unlock"})
    assert all(get_post_permissions())


def test_mute_blocks_posts_on_one_problem(
    make_client, student, setter, problem, post, get_post_permissions
):
    send_post_action(make_client(setter), post, "mute", days=1, reason="Cool down")
    assert get_post_permissions() == [False, False, False, True]
    assert "Cool down" in get_html(make_client(student), get_discussion_url(problem))


def test_site_wide_mute_requires_superuser(make_client, setter, post):
    send_post_action(make_client(setter), post, "mute-everywhere", days=1)
    assert not Mute.objects.exists()


def test_site_wide_mute_lasts_until_expiry_despite_unmute_by_editor(
    make_client, setter, admin, post, get_post_permissions, advance_time
):
    send_post_action(make_client(setter), post, "mute", days=1)
    send_post_action(make_client(admin), post, "mute-everywhere", days=7)
    send_post_action(make_client(setter), post, "unmute")
    assert not any(get_post_permissions())
    advance_time(days=7)
    assert all(get_post_permissions())


def test_spoiler_actions_toggle_flag(make_client, setter, post):
    for action, is_spoiler in (("mark-spoiler", True), ("unmark-spoiler", False)):
        send_post_action(make_client(setter), post, action)
        assert Post.objects.get().is_spoiler == is_spoiler


def test_post_action_shows_error_when_rate_limited(make_client, student, post, monkeypatch):
    monkeypatch.setattr(rate_limits, "MAX_ACTIONS_PER_MINUTE", 0)
    assert "posting too often" in send_post_action(make_client(student), post, "delete").text
    assert not Post.objects.get().is_deleted


def test_thread_stays_readable_after_author_is_deleted(make_client, student, classmate, problem):
    post = add_post(student, problem)
    add_post(classmate, problem, "An answer", to=post)
    student.delete()
    page = get_html(make_client(classmate), build_url("post-detail", post))
    assert all(expected_text in page for expected_text in ("Deleted account", "An answer"))
