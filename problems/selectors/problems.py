from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils.translation import gettext as _

from accounts.models import Viewer
from problems.models import Problem, ProblemVersion


def get_visible_problem(user: Viewer, reference: str) -> Problem:
    """Return the problem whose UUID or display ID is `reference`.

    Raise Http404 both if it does not exist and if `user` cannot view it.
    """
    problems = Problem.objects.filter_by_reference(reference)
    large_fields = (f"version__{name}" for name in ProblemVersion.LARGE_FIELDS)
    problem = problems.select_related("version", "evaluation").defer(*large_fields).first()
    if problem is None or not problem.is_visible_to(user):
        raise Http404
    return problem


def get_editable_problem(user: Viewer, reference: str) -> Problem:
    """Like `get_visible_problem`, but raise PermissionDenied if `user` cannot edit it."""
    problem = get_visible_problem(user, reference)
    if not problem.is_editable_by(user):
        raise PermissionDenied(_("You do not have permission to edit this problem."))
    return problem
