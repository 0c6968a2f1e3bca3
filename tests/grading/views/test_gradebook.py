import io

import openpyxl
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from contests.services.participation_overrides import set_extension
from courses.models import Enrollment
from courses.services.enrollments import enroll_students
from tests.support.pages import build_url, get_html


def test_export_gradebook_keeps_text_as_text(graded_homework, course, teacher_client):
    content = teacher_client.get(build_url("gradebook-export", course, "xlsx")).content
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    assert list(workbook["Gradebook"].values)[1:] == [
        (None, None, "classmate", 0, 50, None, 37.5),
        ("007", None, "student", 100, 60, None, 70),
    ]
    assert workbook["Gradebook"]["D1"].data_type == "s"
    assert workbook["Problems"]["E3"].value == 60


def test_show_gradebook_renders_cell_for_each_status(
    graded_homework, course, teacher_client, student, setter
):
    set_extension(graded_homework.participations.get(user=student), is_excused=True, author=setter)
    html = get_html(teacher_client, build_url("gradebook", course))
    assert '<td class="total">37.5<td class="bad" title="No submission">&mdash;<td>50.0<td>' in html
    assert '<td class="total">60.0<td class="id" title="Excused">EX<td>60.0<td>' in html


def test_show_gradebook_escapes_names_and_titles(course, teacher_client, make_homework):
    make_homework(title="<i>Title")
    course.students.update(name="<i>Name", student_number="<i>1")
    html = get_html(teacher_client, build_url("gradebook", course))
    assert "<i>" not in html
    assert all(f"&lt;i&gt;{text}" in html for text in ("Title", "Name", "1"))


def test_show_gradebook_lists_students_without_activities(course, teacher_client):
    assert get_html(teacher_client, build_url("gradebook", course)).count('<th scope="row">') == 2


def test_show_gradebook_query_count_is_constant(
    graded_homework, course, teacher_client, make_homework
):
    def count_queries_and_rows():
        url = build_url("gradebook", course)
        teacher_client.get(url)  # processes the deadlines
        with CaptureQueriesContext(connection) as queries:
            html = get_html(teacher_client, url)
        return len(queries), html.count('<th scope="row">')

    query_count, _row_count = count_queries_and_rows()
    users = User.objects.bulk_create(User(username=f"user{index}") for index in range(40))
    enroll_students(course, [Enrollment(user=user) for user in users])
    make_homework()
    assert count_queries_and_rows() == (query_count, 42)
