from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest

from common.types import View
from contests.services.deadlines import process_deadlines_for_request
from contests.views.context import ActivityViewContext
from courses.models import AccessLevel
from courses.views.decorators import build_view_decorator


def activity_view(
    access_level: AccessLevel = AccessLevel.PARTICIPANT, *, processes_deadlines: bool = True
) -> Callable[[View], View]:
    """Require `access_level`, and pass the view an `ActivityViewContext` in place of the request.

    With `processes_deadlines=False`, overdue drafts are not submitted, so no write lock is taken.
    """

    def load_context(request: HttpRequest, uuid: UUID) -> ActivityViewContext:
        view_context = ActivityViewContext.load(request, request.user, uuid)
        if processes_deadlines:
            # A staff page, such as the grade export, needs every participant's overdue drafts.
            is_staff_page = min(access_level, view_context.access_level) >= AccessLevel.ASSISTANT
            process_deadlines_for_request(
                view_context.activity,
                view_context.participation,
                includes_all_participants=is_staff_page,
            )
        return view_context

    return build_view_decorator(load_context, access_level)
