"""Joining and leaving a course, and the People page on which teachers manage enrollments."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.selectors.users import get_authenticated_user
from common.forms import get_cleaned_data
from common.views import get_posted_id, report_errors
from courses.forms import AddStaffForm, JoinCourseForm
from courses.models import AccessLevel, Enrollment
from courses.policies import get_resettable_enrollments
from courses.services import enrollments as enrollment_services
from courses.services.courses import set_join_code_enabled
from courses.views.context import CourseViewContext
from courses.views.decorators import course_view


@require_POST
@login_required
def join_course(request: HttpRequest) -> HttpResponse:
    with report_errors(request):
        code = get_cleaned_data(JoinCourseForm(request.POST))["code"]
        return redirect(enrollment_services.join_course(get_authenticated_user(request), code))
    return redirect("course-list")


@require_POST
@login_required
def respond_to_invitation(request: HttpRequest) -> HttpResponse:
    invitations = get_authenticated_user(request).invitations
    invitation = get_object_or_404(invitations, pk=get_posted_id(request, "invitation"))
    if "accept" not in request.POST:
        invitation.delete()
        return redirect("course-list")
    with report_errors(request):
        enrollment_services.accept_invitation(
            invitation, allows_password_reset="allows_password_reset" in request.POST
        )
        return redirect(invitation.course)
    return redirect("course-list")


@require_POST
@login_required
def set_password_reset_consent(request: HttpRequest) -> HttpResponse:
    enrollments = get_authenticated_user(request).enrollments
    enrollment = get_object_or_404(enrollments, pk=get_posted_id(request, "enrollment"))
    is_allowed = "allows_password_reset" in request.POST
    enrollment_services.set_password_reset_consent(enrollment, is_allowed)
    return redirect(enrollment.course)


@require_POST
@login_required
def leave_course(request: HttpRequest) -> HttpResponse:
    enrollments = get_authenticated_user(request).enrollments.filter(role=Enrollment.Role.STUDENT)
    enrollment = get_object_or_404(enrollments, pk=get_posted_id(request, "enrollment"))
    with report_errors(request, _("You have left “%(name)s”.") % {"name": enrollment.course}):
        enrollment_services.leave_course(enrollment)
        return redirect("course-list")
    return redirect(enrollment.course)


@require_safe
@course_view(AccessLevel.ASSISTANT)
def list_enrollments(view_context: CourseViewContext) -> HttpResponse:
    course = view_context.course
    students: list[Enrollment] = []
    staff: list[Enrollment] = []
    for enrollment in course.enrollments.select_related("user"):
        (students if enrollment.role == Enrollment.Role.STUDENT else staff).append(enrollment)
    resettable_enrollments = get_resettable_enrollments(course, view_context.user)
    resettable_ids = set(resettable_enrollments.values_list("pk", flat=True))
    return view_context.render(
        "courses/enrollment_list.html",
        students=students,
        staff=staff,
        invitations=course.invitations.select_related("user"),
        resettable_ids=resettable_ids,
        unused_account_count=sum(
            student.pk in resettable_ids and not student.user.last_login for student in students
        ),
        staff_form=AddStaffForm(),
    )


@require_POST
@course_view(AccessLevel.MANAGER)
def update_enrollments(view_context: CourseViewContext) -> HttpResponse:
    """Handle the forms of the People page. The submit button's name selects the action."""
    request, course, author = view_context.request, view_context.course, view_context.user
    with report_errors(request):
        if "join_code" in request.POST:
            set_join_code_enabled(course, request.POST["join_code"] == "regenerate", author=author)
        elif "cancel_invitation" in request.POST:
            course.invitations.filter(pk=get_posted_id(request, "cancel_invitation")).delete()
        elif "remove" in request.POST:
            enrollment = get_object_or_404(course.enrollments, pk=get_posted_id(request, "remove"))
            enrollment_services.remove_enrollment(enrollment, author=author)
            if enrollment.user == author:
                return redirect("course-list")
        else:
            fields = get_cleaned_data(AddStaffForm(request.POST))
            enrollment_services.add_staff(course, **fields, author=author)
    return redirect("enrollment-list", course.uuid)
