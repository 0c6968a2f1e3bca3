"""A course's gradebook, its export, and one student's grades."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from accounts.models import User
from common.spreadsheets.responses import build_download_response
from courses.models import AccessLevel, Course
from courses.views.context import CourseViewContext
from courses.views.decorators import course_view
from grading.selectors.charts import build_grade_chart, build_histogram, build_percent_chart
from grading.selectors.coursework import list_coursework
from grading.selectors.gradebook import Gradebook
from grading.views.fragments import render_chart_bars, render_gradebook_table
from objective.services.deadlines import auto_submit_overdue_attempts


@require_safe
@course_view(AccessLevel.ASSISTANT)
def show_gradebook(view_context: CourseViewContext) -> HttpResponse:
    gradebook = _load_current_gradebook(view_context.course)
    average_bars = build_percent_chart(
        (column.activity.title, gradebook.compute_average(column)) for column in gradebook.columns
    )
    return view_context.render(
        "grading/gradebook.html",
        table_html=render_gradebook_table(gradebook),
        average_bars_html=render_chart_bars(average_bars),
        histogram_bars_html=render_chart_bars(build_histogram(gradebook.totals)),
    )


@require_safe
@course_view(AccessLevel.ASSISTANT)
def export_gradebook(view_context: CourseViewContext, extension: str) -> HttpResponse:
    tables = _load_current_gradebook(view_context.course).build_export_tables()
    return build_download_response(f"{view_context.course} gradebook", tables, extension)


def _load_current_gradebook(course: Course) -> Gradebook:
    auto_submit_overdue_attempts()
    return Gradebook(course)


@require_safe
@course_view(AccessLevel.ASSISTANT)
def show_student_grades(view_context: CourseViewContext, user_id: int) -> HttpResponse:
    course = view_context.course
    enrollment = get_object_or_404(course.students.select_related("user"), user=user_id)
    return view_context.render(
        "grading/student_grades.html",
        enrollment=enrollment,
        **build_coursework_context(course, enrollment.user, is_for_staff=True),
    )


def build_coursework_context(
    course: Course, student: User, *, is_for_staff: bool
) -> dict[str, Any]:
    """Return the variables of grading/partials/coursework.html."""
    gradebook = Gradebook(course, student=student, is_for_staff=is_for_staff)
    coursework = list_coursework(gradebook, student)
    return {
        "coursework": coursework,
        "total_percent": gradebook.totals[0] if gradebook.totals else None,
        "grade_bars_html": render_chart_bars(build_grade_chart(coursework)),
    }
