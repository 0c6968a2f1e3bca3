"""The course list and a course's home page, which combine courses, activities and grades."""

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.policies import is_setter
from accounts.selectors.users import get_authenticated_user
from contests.services.deadlines import process_all_deadlines
from courses.models import AccessLevel, Course, Enrollment
from courses.views.context import CourseViewContext
from courses.views.decorators import course_view
from grading.selectors.coursework import list_activity_progress, list_due_participations
from grading.views.gradebook import build_coursework_context


@require_safe
@login_required
def list_courses(request: HttpRequest) -> HttpResponse:
    user = get_authenticated_user(request)
    # A subquery, or `student_count` would reuse the join that matches only the user's enrollment.
    courses = Course.objects.filter(pk__in=Course.objects.visible_to(user).values("pk"))
    student_count = Count("enrollments", filter=Q(enrollments__role=Enrollment.Role.STUDENT))
    invitations = user.invitations.filter(course__is_archived=False)
    context = {
        "courses": courses.annotate(student_count=student_count).order_by("is_archived", "-pk"),
        "invitations": invitations.select_related("course", "author"),
        "due_participations": list_due_participations(user),
        "can_create": is_setter(user),
    }
    return render(request, "courses/course_list.html", context)


@require_safe
@course_view()
def show_course(view_context: CourseViewContext) -> HttpResponse:
    course, user = view_context.course, view_context.user
    process_all_deadlines(course.activities.all())
    if view_context.access_level >= AccessLevel.ASSISTANT:
        return view_context.render(
            "courses/course_detail_staff.html",
            activity_progress=list_activity_progress(course),
            student_count=course.students.count(),
        )
    return view_context.render(
        "courses/course_detail_student.html",
        enrollment=course.enrollments.get(user=user),
        **build_coursework_context(course, user, is_for_staff=False),
    )
