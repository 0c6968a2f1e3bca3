import pytest
from django.core.exceptions import PermissionDenied

from contests.services.participation_overrides import set_extension, set_withdrawn
from tests.factories.contests import (
    get_scoreboard,
    join_activity,
    submit_code,
)
from tests.support.pages import build_url, post_and_get_messages


def test_time_limit_runs_from_own_start_until_end_time(
    make_exam, student, classmate, setter, problem, advance_time
):
    exam = make_exam(duration_minutes=30)
    with pytest.raises(PermissionDenied, match="not started"):
        submit_code(student, problem, exam)
    advance_time(minutes=10)
    assert join_activity(exam, student).remaining_seconds == 1800
    advance_time(minutes=29)
    assert join_activity(exam, student).remaining_seconds == 60  # starting again changes nothing
    advance_time(minutes=1)
    with pytest.raises(PermissionDenied, match="is over"):
        submit_code(student, problem, exam)
    advance_time(minutes=70)
    set_extension(exam.participations.get(user=classmate), extra_minutes=5, author=setter)
    assert join_activity(exam, classmate).remaining_seconds == 15 * 60


def test_start_participation_rejects_second_exam(make_exam, student):
    join_activity(make_exam(), student)
    with pytest.raises(PermissionDenied, match="Finish your current exam"):
        join_activity(make_exam(), student)


@pytest.fixture
def protected_contest(make_contest):
    return make_contest(access_code="sesame")


def post_enter(client, contest, **form):
    return post_and_get_messages(client, build_url("activity-enter", contest), form)


def test_register_rejects_incorrect_access_code(protected_contest, student_client):
    assert "access code is incorrect" in post_enter(student_client, protected_contest, code="open")


def test_register_accepts_correct_access_code(protected_contest, student_client, client):
    post_enter(student_client, protected_contest, code="sesame")
    assert len(get_scoreboard(client, protected_contest)) == 1


def test_register_rejects_jury_member(protected_contest, teacher_client):
    assert "Jury members cannot" in post_enter(teacher_client, protected_contest, code="sesame")


def test_register_limits_incorrect_access_codes(protected_contest, student_client):
    for guess in range(10):
        student_client.post(build_url("activity-enter", protected_contest), {"code": guess})
    assert "Too many incorrect" in post_enter(student_client, protected_contest, code="sesame")


def test_disqualified_participant_is_excluded(
    make_contest, student_client, client, student, setter
):
    contest = make_contest()
    set_withdrawn(join_activity(contest, student), True, author=setter)
    assert "not open to you" in post_enter(student_client, contest, start="")
    assert get_scoreboard(client, contest) == []
