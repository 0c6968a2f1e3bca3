from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from judging.models import Submission
from judging.policies import get_visible_tags
from judging.selectors.language_selection import build_language_selection
from judging.selectors.problems import list_judging_errors
from problems.models import LanguageSettings, Problem


def build_problem_context(
    request: HttpRequest,
    problem: Problem,
    own_submissions: QuerySet[Submission],
    activity: LanguageSettings | None = None,
) -> dict[str, Any]:
    """Return the template variables of the problem page.

    The code editor starts with the newest of `own_submissions`.
    """
    tags, has_hidden_tags = get_visible_tags(request.user, problem)
    selection = build_language_selection(request.user, problem, activity)
    return {
        "problem": problem,
        "tags": tags,
        "has_hidden_tags": has_hidden_tags,
        "can_edit": request.user.is_staff and problem.is_editable_by(request.user),
        "language_selection": selection,
        "evaluation": problem.evaluation if problem.is_bundle else None,
        "judging_errors": list_judging_errors(problem),
        "initial_solution": own_submissions.first(),
        "can_test_run": _can_test_run(problem),
    }


def _can_test_run(problem: Problem) -> bool:
    if problem.is_bundle or problem.accepts_custom_input:
        return True
    return bool(problem.version and problem.version.samples)
