import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse

from courses.services.courses import create_course
from courses.services.enrollments import join_course, remove_enrollment
from grading.services.overrides import set_grade_override
from tests.factories.contests import (
    DAY,
    create_judged_submission,
    get_total_points,
    join_activity,
    start_paper_attempt,
)
from tests.support.pages import build_url, get_html, post_and_get_messages
from tests.support.rosters import preview_roster, upload_roster


@pytest.fixture
def post_leave(course, make_client):
    """Return a function that tries to leave `course` as a user, and returns the messages."""

    def post_as_user(user):
        form = {"enrollment": course.enrollments.get(user=user).pk}
        return post_and_get_messages(make_client(user), reverse("course-leave"), form)

    return post_as_user


def assert_course_is_hidden(client, homework, problem):
    for subject in (homework.course, homework, problem):
        assert client.get(subject.get_absolute_url()).status_code == 404


def test_join_course_ignores_case_and_separators(course, make_user, make_client):
    form = {"code": f" {course.join_code[:5].lower()}-{course.join_code[5:]} "}
    response = make_client(make_user("newcomer")).post("/classes/join/", form)
    assert response.url == course.get_absolute_url()


def test_join_course_rejects_replaced_code(teacher_client, course, make_user, make_client):
    form = {"code": course.join_code}
    teacher_client.post(build_url("enrollment-update", course), {"join_code": "regenerate"})
    messages = post_and_get_messages(make_client(make_user("newcomer")), "/classes/join/", form)
    assert "No course has this join code" in messages


def test_join_course_accepts_pending_invitation(other_course, other_teacher_client, student):
    upload_roster(other_teacher_client, other_course, "Student number,Username\n7,student")
    join_course(student, other_course.join_code)
    assert other_course.students.get().student_number == "7"
    assert not other_course.invitations.exists()


INVITING_ROSTER = "Student number,Username\n7,STUDENT\n8,classmate"


def test_import_invites_unrelated_users_instead_of_enrolling(
    other_course, other_teacher_client, student_client, classmate
):
    response = preview_roster(other_teacher_client, other_course, INVITING_ROSTER)
    assert "Will be invited: <b>2" in response.text
    for _ in range(2):
        upload_roster(other_teacher_client, other_course, INVITING_ROSTER)
    assert not other_course.students.exists()
    assert other_course.invitations.count() == 2
    html = get_html(other_teacher_client, build_url("enrollment-list", other_course))
    assert "Pending invitations" in html
    assert "other-setter invited you" in get_html(student_client, "/classes/")


def test_respond_to_invitation_enrolls_only_invited_user_who_accepts(
    other_course, other_teacher_client, student_client, student, classmate, make_client
):
    upload_roster(other_teacher_client, other_course, INVITING_ROSTER)
    url = reverse("invitation-respond")
    student_form, classmate_form = (
        {"invitation": invitation.pk} for invitation in other_course.invitations.all()
    )
    assert student_client.post(url, classmate_form | {"accept": ""}).status_code == 404
    student_client.post(url, student_form | {"accept": ""})
    make_client(classmate).post(url, classmate_form)
    assert list(other_course.students.values_list("user", "student_number")) == [(student.pk, "7")]
    assert not other_course.invitations.exists()


def test_import_needs_no_invitation_for_own_students_or_from_admin(
    teacher_client, course, setter, other_course, admin, make_client
):
    upload_roster(teacher_client, course, "Student number,Name\n001,Al\n")
    remove_enrollment(course.enrollments.get(student_number="001"), author=setter)
    next_course = create_course("Next term", teacher=setter)
    for client, target in [(teacher_client, next_course), (make_client(admin), other_course)]:
        upload_roster(client, target, "Username\nstudent\n001")
        assert target.students.count() == 2


def test_remove_enrollment_hides_course_and_keeps_grades(
    course, make_homework, student_client, student, setter, problem
):
    homework = make_homework()
    create_judged_submission(student, problem, homework, "AC")
    remove_enrollment(course.enrollments.get(user=student), author=setter)
    assert_course_is_hidden(student_client, homework, problem)
    join_course(student, course.join_code)
    assert get_total_points(homework, student) == 100


def test_leave_course_hides_course_and_logs_change(
    course, make_homework, problem, student, student_client, post_leave
):
    homework = make_homework()
    assert "Leave course" in get_html(student_client, course.get_absolute_url())
    assert "You have left" in post_leave(student)
    assert LogEntry.objects.filter(user=student, change_message="Left the course.").exists()
    assert_course_is_hidden(student_client, homework, problem)


def test_join_course_restores_participation_after_leaving(
    course, make_homework, problem, student, post_leave
):
    homework = make_homework()
    assert "You have left" in post_leave(student)
    join_course(student, course.join_code)
    create_judged_submission(student, problem, homework, "AC")
    assert get_total_points(homework, student) == 100


@pytest.mark.parametrize("work_kind", ["code", "answers", "override", "timer"])
def test_leave_course_is_rejected_after_participating(
    course,
    make_homework,
    problem,
    paper,
    student,
    classmate,
    setter,
    post_leave,
    advance_time,
    work_kind,
):
    homework = make_homework(problem, paper, duration_minutes=30 if work_kind == "timer" else None)
    match work_kind:
        case "code":
            create_judged_submission(student, problem, homework, "WA")
        case "answers":
            start_paper_attempt(student, paper, homework, "A")
        case "override":
            participation = homework.participations.get(user=student)
            first_problem = homework.activity_problems.first()
            set_grade_override(participation, first_problem, points=1, comment="Ok", author=setter)
        case "timer":
            join_activity(homework, student)
    advance_time(days=1)
    assert "submissions or grades" in post_leave(student)
    assert "You have left" in post_leave(classmate)
    assert [enrollment.user for enrollment in course.students] == [student]


def test_leave_course_is_rejected_during_exam(
    course, make_exam, student, classmate, student_client, post_leave
):
    join_activity(make_exam(), student)
    form = {"enrollment": course.enrollments.get(user=student).pk}
    assert student_client.post(reverse("course-leave"), form).status_code == 403
    assert "an exam or a contest" in post_leave(classmate)
    assert course.students.count() == 2


def test_leave_course_succeeds_before_exam_starts(make_exam, student, post_leave):
    exam = make_exam()
    exam.starts_at, exam.closes_at = exam.starts_at + DAY, exam.closes_at + DAY
    exam.save()
    assert "You have left" in post_leave(student)


def test_leave_course_is_rejected_for_roster_account(course, teacher_client, post_leave):
    upload_roster(teacher_client, course, "Student number\n00123\n")
    assert "roster" in post_leave(course.enrollments.get(student_number="00123").user)


def test_leave_course_returns_404_for_other_user_or_teacher(
    course, setter, student, classmate, make_client
):
    for user, enrolled_user in ((student, classmate), (setter, setter)):
        form = {"enrollment": course.enrollments.get(user=enrolled_user).pk}
        assert make_client(user).post(reverse("course-leave"), form).status_code == 404
