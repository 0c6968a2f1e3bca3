from courses.models import Course
from tests.factories.contests import create_judged_submission
from tests.support.pages import build_url, post_and_get_messages


def test_create_course_returns_403_for_student(student_client):
    assert student_client.post("/classes/new/", {"name": "Mine"}).status_code == 403


def test_edit_course_saves_settings(teacher_client, course):
    teacher_client.post(build_url("course-settings", course), {"name": "New", "is_archived": "on"})
    course.refresh_from_db()
    assert (course.name, course.is_archived) == ("New", True)


def test_delete_course_deletes_course_without_student_work(teacher_client, course, make_homework):
    make_homework()
    teacher_client.post(build_url("course-settings", course), {"delete": ""})
    assert not Course.objects.exists()


def test_delete_course_is_rejected_with_student_work(
    teacher_client, course, make_homework, student, problem
):
    create_judged_submission(student, problem, make_homework(), "AC")
    url = build_url("course-settings", course)
    assert "Archive it instead" in post_and_get_messages(teacher_client, url, {"delete": ""})
    assert Course.objects.exists()
