from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts.models import Viewer
from contests.models import Activity, ActivityProblem, LateWork, Participation
from contests.policies.access import REVOKED_PROBLEM_MESSAGE, can_view_problems
from contests.selectors.activities import get_activity_access_or_404
from contests.services.deadlines import process_deadlines_for_request
from courses.models import AccessLevel
from courses.views.context import ViewContext
from objective.models import Attempt


@dataclass
class ActivityViewContext(ViewContext):
    activity: Activity
    participation: Participation | None  # the requesting user's

    @classmethod
    def load(cls, request: HttpRequest, user: Viewer, uuid: UUID | str) -> Self:
        """Raise Http404 if the activity does not exist or `user` may not see it."""
        activity, participation, access_level = get_activity_access_or_404(user, uuid)
        return cls(request, access_level, activity, participation)

    @classmethod
    def load_and_process_deadlines(
        cls, request: HttpRequest, user: Viewer, uuid: UUID | str
    ) -> Self:
        view_context = cls.load(request, user, uuid)
        process_deadlines_for_request(view_context.activity, view_context.participation)
        return view_context

    @property
    def can_view_problems(self) -> bool:
        return can_view_problems(self.activity, self.participation, self.access_level)

    @property
    def template_context(self) -> dict[str, Any]:
        context = super().template_context | {
            "activity": self.activity,
            "participation": self.participation,
            "can_view_problems": self.can_view_problems,
        }
        if self.access_level >= AccessLevel.ASSISTANT:
            uploads = LateWork.objects.filter(participation__activity=self.activity)
            context["pending_late_work"] = uploads.count_pending_by_activity()
        return context

    def get_activity_problem(self, label: str) -> ActivityProblem:
        if not self.can_view_problems:
            raise Http404
        activity_problems = self.activity.activity_problems.select_related("problem")
        return get_object_or_404(activity_problems, label=label)


def build_attempt_context(request: HttpRequest, attempt: Attempt) -> dict[str, Any]:
    """Return the template variables of the activity that `attempt` belongs to, if any."""
    if not attempt.contest_id:
        return {}
    view_context = ActivityViewContext.load_and_process_deadlines(
        request, request.user, attempt.contest_id
    )
    matches = view_context.activity.activity_problems.filter(problem=attempt.paper_id)
    activity_problem = matches.get()
    # An attempt in progress would show the owner's later edits to a paper that is now private.
    is_in_progress = attempt.submitted_at is None
    if activity_problem.is_third_party and is_in_progress and matches.revoked().exists():
        raise PermissionDenied(REVOKED_PROBLEM_MESSAGE)
    return view_context.template_context | {"activity_problem": activity_problem}
