from collections.abc import Iterable

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.models import User
from problems.extensions import get_problem_access_policy
from problems.models import Problem
from problems.policies import can_delete

MAX_DISPLAYED_ERRORS = 20


def list_deletion_errors(user: User, problems: Iterable[Problem]) -> list[str]:
    """Return the reasons why `user` cannot delete `problems`, which may be papers."""
    if can_delete(user, problems):
        return []
    if uses := get_problem_access_policy().list_activity_uses(user, problems, MAX_DISPLAYED_ERRORS):
        errors = (
            render_to_string("admin/problems/activity_use.html", {"use": use}) for use in uses
        )
        return list(dict.fromkeys(errors))
    if co_edited := [problem for problem in problems if problem.owner_id != user.pk]:
        message = _("Only its owner may delete %(problem)s.")
        return [message % {"problem": problem} for problem in co_edited[:MAX_DISPLAYED_ERRORS]]
    return [
        _("Other users' submissions or attempts would be lost. Make it private, or ask an admin.")
    ]
