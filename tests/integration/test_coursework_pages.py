"""Links, names and errors on the pages of courses and activities."""

import re

from contests.services.clarifications import answer_question, create_question
from tests.contests.conftest import (
    advance_time,
    course,
    make_contest,
    make_homework,
    problem,
    student_client,
    teacher_client,
)
from tests.factories.contests import (
    create_judged_submission,
    join_activity,
)
from tests.support.pages import build_url, get_html
from tests.support.rosters import upload_roster

__all__ = [
    "advance_time",
    "course",
    "make_contest",
    "make_homework",
    "problem",
    "student_client",
    "teacher_client",
]


def test_roster_name_is_visible_only_to_staff(
    course, make_homework, problem, student, classmate, teacher_client, student_client
):
    course.enrollments.filter(user=classmate).update(name="Zoë Adams")
    homework = make_homework()
    for user in (student, classmate):
        create_judged_submission(user, problem, homework, "AC")
    create_question(homework.participations.get(user=classmate), "Why?", None)
    answer_question(homework.clarifications.get(), "Because.", is_public=True)
    compare_urls = re.findall(
        r'href="([^"]+)">Compare', get_html(teacher_client, build_url("similarity", homework))
    )
    for path in (
        *(
            build_url(route_name, homework)
            for route_name in ("activity-submission-list", "activity-clarifications", "similarity")
        ),
        compare_urls[0],
    ):
        assert "Zoë Adams" in get_html(teacher_client, path)
    assert "Zoë Adams" not in get_html(
        student_client, build_url("activity-clarifications", homework)
    )


def test_course_page_counts_unanswered_questions(course, make_homework, student, teacher_client):
    homework = make_homework()
    for question in ("Why?", "How?"):
        create_question(homework.participations.get(user=student), question, None)
    assert "2 unanswered questions" in get_html(teacher_client, build_url("course-detail", course))
    for clarification in homework.clarifications.all():
        answer_question(clarification, "So.", is_public=False)
    assert "to answer" not in get_html(teacher_client, build_url("course-detail", course))


def test_homework_problem_links_to_discussion(make_homework, problem, student, student_client):
    homework = make_homework()
    create_judged_submission(student, problem, homework, "AC")
    urls = re.findall(
        r'href="([^"]+)">Discussion', get_html(student_client, problem.get_absolute_url())
    )
    assert "There are no posts yet" in get_html(student_client, urls[0])


def test_contest_problem_links_to_editorial_after_end(
    make_contest, student, student_client, advance_time
):
    contest = make_contest()
    join_activity(contest, student)
    assert "Editorial" not in get_html(student_client, build_url("activity-problem", contest, "A"))
    advance_time(hours=3)
    assert "Editorial" in get_html(student_client, build_url("activity-problem", contest, "A"))


def test_staff_page_explains_denial_to_student(course, student_client):
    response = student_client.get(build_url("gradebook", course))
    assert response.status_code == 403
    assert "Only the teachers or the jury can access this page." in response.text


def test_issued_credential_links_to_course_list(course, teacher_client):
    response = upload_roster(teacher_client, course, "Student number\n00123\n")
    assert "<dd>http://testserver/classes/</dd>" in response.text


def test_pages_reject_out_of_range_ids_and_nul_characters(
    make_homework, course, teacher_client, student
):
    homework, huge_id = make_homework(), 10**30
    for path in (
        f"{course.get_absolute_url()}students/{huge_id}/",
        f"{build_url('activity-grades', homework)}{huge_id}/",
        f"{build_url('similarity', homework, 'A')}{huge_id}/1/",
    ):
        assert teacher_client.get(path).status_code == 404
    roster = {"upload": "a\0", "sheet-0-header": huge_id}
    assert (
        "Upload the file again"
        in teacher_client.post(build_url("roster-import", course), roster).text
    )
    for query in ("user=%00", "item=%00", f"page={huge_id}"):
        assert (
            teacher_client.get(
                f"{build_url('activity-submission-list', homework)}?{query}"
            ).status_code
            < 500
        )
