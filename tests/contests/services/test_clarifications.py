import pytest
from django.utils import timezone

from contests.services.participations import register_participant
from tests.factories.contests import (
    HOUR,
    join_activity,
)
from tests.support.pages import build_url, get_html, post_and_get_messages


@pytest.fixture
def contest(make_contest, student_client, student, classmate):
    """`student` has asked one question, and `classmate` also participates."""
    contest = make_contest()
    for user in (student, classmate):
        join_activity(contest, user)
    student_client.post(get_page_url(contest), {"text": "May n be 0?", "label": "A"})
    return contest


def get_page_url(contest):
    return build_url("activity-clarifications", contest)


def get_latest_message_time(client, contest):
    return client.get(build_url("activity-status", contest)).json()["latest_message"]


def post_answer(client, contest, **fields):
    form = {"clarification": contest.clarifications.get().pk, "text": "Never."}
    client.post(get_page_url(contest), form | fields)


def test_status_reports_unanswered_question_to_staff(contest, teacher_client):
    assert get_latest_message_time(teacher_client, contest)


def test_private_answer_is_visible_only_to_author(
    contest, teacher_client, student_client, make_client, classmate
):
    post_answer(teacher_client, contest)
    classmate_client = make_client(classmate)
    assert "Never." in get_html(student_client, get_page_url(contest))
    assert "May n be" not in get_html(classmate_client, get_page_url(contest))
    assert not get_latest_message_time(classmate_client, contest)


def test_public_clarifications_are_visible_only_to_participants(
    contest, teacher_client, make_client, client, classmate
):
    url = get_page_url(contest)
    post_answer(teacher_client, contest)
    post_answer(teacher_client, contest, is_public="on")
    teacher_client.post(url, {"text": "Lunch is at noon."})
    assert "May n be" in get_html(make_client(classmate), url)
    assert "Lunch" not in get_html(client, url)
    assert "May n be" not in get_html(client, url)


def test_create_question_limits_unanswered_questions(contest, student_client):
    url, form = get_page_url(contest), {"text": "Hello?"}
    for _ in range(4):
        assert not post_and_get_messages(student_client, url, form)
    assert "waiting for an answer" in post_and_get_messages(student_client, url, form)


def test_announcement_after_start_requires_access_to_problems(
    make_contest, teacher_client, student_client, client, student, advance_time
):
    contest = make_contest(starts_at=timezone.now() + HOUR, duration_minutes=30)
    register_participant(contest, student)
    teacher_client.post(build_url("activity-clarifications", contest), {"text": "Bring a pen"})
    advance_time(hours=1)
    teacher_client.post(build_url("activity-clarifications", contest), {"text": "n is at most 5"})
    for viewer in (client, student_client):
        page = get_html(viewer, build_url("activity-clarifications", contest))
        assert ("Bring a pen" in page, "at most 5" in page) == (True, False)
    join_activity(contest, student)
    assert "at most 5" in get_html(student_client, build_url("activity-clarifications", contest))
