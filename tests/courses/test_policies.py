import pytest
from django.urls import reverse

from courses.models import Enrollment
from courses.policies import get_resettable_enrollments
from courses.services.enrollments import accept_invitation, add_staff, enroll_students
from tests.support.pages import build_url, post_and_get_messages
from tests.support.rosters import upload_roster

ROSTER = "Student number,Name\n001,Al\n"


@pytest.fixture
def other_enrollment(other_course, other_teacher_client, teacher_client, course):
    """A student of `other_course`, who has a pending invitation to `course`."""
    upload_roster(other_teacher_client, other_course, ROSTER)
    upload_roster(teacher_client, course, ROSTER)
    return other_course.students.get()


@pytest.fixture
def get_permitted_teachers(course, setter, other_course, other_setter, other_enrollment):
    """Return a function that gets the teachers who may reset that student's password."""
    return lambda: {
        teacher
        for taught_course, teacher in [(course, setter), (other_course, other_setter)]
        if get_resettable_enrollments(taught_course, teacher).filter(user=other_enrollment.user)
    }


def accept_with_consent(client, user):
    form = {"invitation": user.invitations.get().pk, "accept": "", "allows_password_reset": ""}
    client.post(reverse("invitation-respond"), form)


def test_password_reset_is_allowed_for_only_teacher(get_permitted_teachers, other_setter):
    assert get_permitted_teachers() == {other_setter}


def test_password_reset_requires_consent_with_several_teachers(
    other_enrollment,
    get_permitted_teachers,
    other_teacher_client,
    setter,
    other_setter,
    make_client,
):
    student_client = make_client(other_enrollment.user)
    form = {"enrollment": other_enrollment.pk}
    accept_with_consent(student_client, other_enrollment.user)
    assert get_permitted_teachers() == {setter}
    reset_url = build_url("course-password-reset", other_enrollment.course)
    assert "Only an admin" in post_and_get_messages(other_teacher_client, reset_url, form)
    student_client.post(reverse("password-reset-consent"), form | {"allows_password_reset": ""})
    assert get_permitted_teachers() == {setter, other_setter}


def test_set_password_reset_consent_returns_404_for_teacher(other_enrollment, other_teacher_client):
    form = {"enrollment": other_enrollment.pk}
    assert other_teacher_client.post(reverse("password-reset-consent"), form).status_code == 404


def test_password_reset_is_denied_once_student_accepts_assistant_role(
    other_enrollment, get_permitted_teachers, setter, other_setter, make_client
):
    user = other_enrollment.user
    accept_with_consent(make_client(user), user)
    user.enrollments.update(allows_password_reset=True)
    add_staff(other_enrollment.course, "001", "assistant", author=other_setter)
    assert get_permitted_teachers() == {setter, other_setter}
    accept_invitation(user.invitations.get())
    assert get_permitted_teachers() == set()


def test_password_reset_is_denied_for_staff_accounts(course, setter, other_setter, admin):
    enroll_students(course, [Enrollment(user=other_setter), Enrollment(user=admin)])
    enrollments = get_resettable_enrollments(course, setter)
    assert {enrollment.user.username for enrollment in enrollments} == {"student", "classmate"}
