import pytest
from django.contrib.auth import authenticate

from accounts.models import User
from courses.services import roster_import
from courses.services.passwords import reset_passwords
from tests.support.rosters import upload_roster

STUDENT_COUNT = 25
ROSTER = "Student ID\n" + "\n".join(f"s{index:03}" for index in range(STUDENT_COUNT))


@pytest.fixture
def interrupted_import(teacher_client, course, monkeypatch):
    """An import that fails in its second batch, after the first has committed."""
    save_steps = roster_import._save_steps

    def save_first_batch(*arguments):
        if User.objects.filter(username="s000").exists():
            raise ConnectionError
        save_steps(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(roster_import, "_save_steps", save_first_batch)
        with pytest.raises(ConnectionError):
            upload_roster(teacher_client, course, ROSTER)
    assert 0 < course.students.filter(student_number__startswith="s0").count() < STUDENT_COUNT


def test_import_issues_every_password_after_interruption(
    interrupted_import, teacher_client, course
):
    credentials = upload_roster(teacher_client, course, ROSTER).context["credentials"]
    assert len(credentials) == STUDENT_COUNT
    for enrollment, password in credentials:
        assert authenticate(username=enrollment.student_number, password=password)
    assert upload_roster(teacher_client, course, ROSTER).status_code == 302


def test_import_creates_missing_participations_after_interruption(
    make_homework, interrupted_import, teacher_client, course
):
    homework = make_homework()
    homework.participations.filter(user__username="s000").delete()
    upload_roster(teacher_client, course, "Student ID\ns000")
    assert homework.participations.filter(user__username="s000").exists()


def test_import_keeps_reset_password_after_interruption(
    interrupted_import, teacher_client, course, setter
):
    enrollment = course.students.get(student_number="s000")
    [credential] = reset_passwords(course, [enrollment.pk], author=setter)
    credentials = upload_roster(teacher_client, course, ROSTER).context["credentials"]
    assert len(credentials) == STUDENT_COUNT - 1
    assert authenticate(username="s000", password=credential.password)
