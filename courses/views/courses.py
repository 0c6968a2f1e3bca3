"""Creating a course and its settings page. `neuro_oj.views.courses` has the list and home pages."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.policies import is_setter
from accounts.selectors.users import get_authenticated_user
from common.forms import get_cleaned_data
from common.views import report_errors
from courses.forms import CourseForm
from courses.models import AccessLevel
from courses.services import courses as course_services
from courses.views.context import CourseViewContext
from courses.views.decorators import course_view


@require_POST
@login_required
def create_course(request: HttpRequest) -> HttpResponse:
    user = get_authenticated_user(request)
    if not is_setter(user):
        raise PermissionDenied(_("Only teachers can create a course."))
    with report_errors(request):
        name = get_cleaned_data(CourseForm(request.POST))["name"]
        course = course_services.create_course(name, teacher=user)
        return redirect("enrollment-list", course.uuid)
    return redirect("course-list")


@course_view(AccessLevel.MANAGER)
def edit_course(view_context: CourseViewContext) -> HttpResponse:
    request, course = view_context.request, view_context.course
    if "delete" in request.POST:
        with report_errors(request):
            course_services.delete_course(course, author=view_context.user)
            return redirect("course-list")
        return redirect("course-settings", course.uuid)
    form = CourseForm(request.POST or None, instance=course, label_suffix="")
    if form.is_valid():
        course_services.update_course(course, **form.cleaned_data, author=view_context.user)
        return redirect(course)
    return view_context.render("courses/course_settings.html", form=form)
