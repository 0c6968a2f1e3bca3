import csv
import io

import pytest

from courses.services.enrollments import accept_invitation, add_staff
from tests.factories.contests import create_judged_submission, get_total_points
from tests.support.pages import build_url, get_html


@pytest.fixture
def assistant_client(course, make_user, make_client, setter):
    assistant = make_user("assistant")
    add_staff(course, assistant.username, "assistant", author=setter)
    accept_invitation(course.invitations.get())
    return make_client(assistant)


def test_export_activity_grades_keeps_leading_zeros(graded_homework, teacher_client):
    response = teacher_client.get(build_url("activity-grades-export", graded_homework, "csv"))
    rows = list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert rows[-1] == ["007", "", "student", "100.0", "100.0"]


def test_assistant_can_view_submission_and_override_grade(
    make_homework, assistant_client, student, problem
):
    homework = make_homework()
    submission = create_judged_submission(student, problem, homework, "WA")
    assert "Wrong answer" in get_html(assistant_client, submission.get_absolute_url())
    form = {"activity_problem": homework.activity_problems.get().pk, "points": 5, "comment": "Ok"}
    assistant_client.post(build_url("participant-grades", homework, student.pk), form)
    assert get_total_points(homework, student) == 5


def test_assistant_gets_403_from_management_actions(
    course, make_homework, assistant_client, student
):
    homework = make_homework()
    for url in (
        build_url("participant-grades", homework, student.pk),
        build_url("activity-action", homework),
        build_url("course-password-reset", course),
        build_url("roster-import", course),
    ):
        assert assistant_client.post(url, {"extra_minutes": 5}).status_code == 403
