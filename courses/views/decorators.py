"""Decorators that load a view's course or activity and check the user's access level."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from common.types import View
from courses.models import AccessLevel, Course, Enrollment
from courses.views.context import CourseViewContext, ViewContext


def course_view(access_level: AccessLevel = AccessLevel.PARTICIPANT) -> Callable[[View], View]:
    """Require `access_level`, and pass the view a `CourseViewContext` as its first argument.

    The context replaces the request and the course's UUID.
    """
    return build_view_decorator(_load_course_context, access_level)


def _load_course_context(request: HttpRequest, uuid: UUID) -> CourseViewContext:
    course = get_object_or_404(Course.objects.visible_to(request.user), uuid=uuid)
    return CourseViewContext(request, Enrollment.get_access_level(request.user, course.pk), course)


def build_view_decorator(
    load_context: Callable[[HttpRequest, UUID], ViewContext], access_level: AccessLevel
) -> Callable[[View], View]:
    """Return a decorator that passes the result of `load_context` to a view.

    An anonymous user is redirected to the login page on both 403 and 404, so the response does not
    reveal whether the object exists.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        @never_cache
        def wrapper(request: HttpRequest, uuid: UUID, **url_kwargs: Any) -> HttpResponseBase:
            try:
                if request.method == "POST" and not request.user.is_authenticated:
                    raise PermissionDenied
                view_context = load_context(request, uuid)
                view_context.require_access_level(access_level)
                return view(view_context, **url_kwargs)
            except (Http404, PermissionDenied):
                if request.user.is_authenticated:
                    raise
                next_url = request.get_full_path() if request.method == "GET" else "/"
                return redirect_to_login(next_url)

        return wrapper

    return decorate
