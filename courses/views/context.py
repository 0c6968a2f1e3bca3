"""The object that a course's or an activity's view receives instead of the request."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors.users import get_authenticated_user
from courses.extensions import get_course_activity_provider
from courses.models import AccessLevel, Course


@dataclass
class ViewContext:
    request: HttpRequest
    access_level: AccessLevel

    @property
    def user(self) -> User:
        return get_authenticated_user(self.request)

    @property
    def template_context(self) -> dict[str, Any]:
        """The variables that `render` adds for every page."""
        return {
            "can_assist": self.access_level >= AccessLevel.ASSISTANT,
            "can_manage": self.access_level >= AccessLevel.MANAGER,
        }

    def render(self, template_name: str, **variables: Any) -> HttpResponse:
        return render(self.request, template_name, self.template_context | variables)

    def require_access_level(self, access_level: AccessLevel) -> None:
        if self.access_level < access_level:
            raise PermissionDenied(_("Only the teachers or the jury can access this page."))


@dataclass
class CourseViewContext(ViewContext):
    course: Course

    @property
    def template_context(self) -> dict[str, Any]:
        variables = super().template_context | {"course": self.course}
        if self.access_level >= AccessLevel.ASSISTANT:
            provider = get_course_activity_provider()
            variables["pending_late_work"] = provider.count_pending_late_work(self.course)
        return variables
