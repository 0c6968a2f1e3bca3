from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from accounts.models import User
from common.audit import log_change
from contests.models import Activity, ActivityProblem
from contests.policies.languages import validate_shared_language
from contests.selectors.activities import has_student_work
from contests.services.scheduling import atomic_activity_update, reschedule_activity
from objective.models import PaperSettings
from problems.models import Problem

MAX_PROBLEM_COUNT = 100


def add_problems(activity: Activity, references: Sequence[str], *, author: User) -> None:
    """Append problems and papers by reference, such as "U3". Add all of them or none."""
    _validate_problem_count(len(references))
    additions = []
    for reference in references:  # before the transaction, since each takes several queries
        problem = _get_assignable_problem(activity, reference, author)
        validate_shared_language(activity.allowed_languages, [problem])
        is_third_party = not problem.is_editable_by(author)
        additions.append(
            ActivityProblem(activity=activity, problem=problem, is_third_party=is_third_party)
        )
    with atomic_activity_update(activity):
        activity_problems = list(activity.activity_problems.all())
        _validate_problem_count(len(activity_problems) + len(additions))
        for addition in additions:
            problem = addition.problem
            if any(existing.problem_id == problem.pk for existing in activity_problems):
                raise ValidationError(
                    _("%(problem)s has already been added.") % {"problem": problem}
                )
            if not Problem.objects.filter(pk=problem.pk, type=problem.type).exists():
                raise ValidationError(_("%(problem)s has been deleted.") % {"problem": problem})
            activity_problems.append(addition)
        _save_in_order(activity, activity_problems)
        log_change(author, activity, f"Added {', '.join(references)}.")


def set_problem_points(activity_problem: ActivityProblem, points: int, *, author: User) -> None:
    activity = activity_problem.activity
    with atomic_activity_update(activity):
        activity_problem.points = points
        activity_problem.save(update_fields=["points"])
        reschedule_activity(activity)
        log_change(author, activity, f"Set the points of {activity_problem} to {points}.")


def move_problem_up(activity_problem: ActivityProblem) -> None:
    activity = activity_problem.activity
    with atomic_activity_update(activity):
        activity_problems = list(activity.activity_problems.all())
        index = activity_problems.index(activity_problem)
        activity_problems.insert(max(0, index - 1), activity_problems.pop(index))
        _save_in_order(activity, activity_problems)


def remove_problem(activity_problem: ActivityProblem, *, author: User) -> None:
    activity = activity_problem.activity
    with atomic_activity_update(activity):
        if has_student_work(activity.activity_problems.filter(pk=activity_problem.pk)):
            message = _(
                "%(problem)s cannot be removed because it has student work. "
                "Set its points to 0 instead."
            )
            raise ValidationError(message % {"problem": activity_problem})
        log_change(author, activity, f"Removed {activity_problem}.")
        activity_problem.delete()
        _save_in_order(activity, list(activity.activity_problems.all()))


def _validate_problem_count(problem_count: int) -> None:
    if problem_count > MAX_PROBLEM_COUNT:
        message = _("An activity can have at most %(limit)s problems and papers.")
        raise ValidationError(message % {"limit": MAX_PROBLEM_COUNT})


def _get_assignable_problem(activity: Activity, reference: str, author: User) -> Problem:
    """Return a problem that `author` can edit, or a public one.

    A private problem that `author` can see only through a past contest does not qualify.
    """
    matches = Problem.objects.filter_by_reference(reference)
    if editable := matches.editable_by(author).first():
        return editable
    problem = matches.listed_for(author).filter(visibility=Problem.Visibility.PUBLIC).first()
    if problem is None:
        message = _(
            "“%(reference)s” is not the ID of a public problem or of one that you can edit."
        )
        raise ValidationError(message % {"reference": reference[:40]})
    if problem.is_paper and not (
        activity.is_homework and PaperSettings.for_paper(problem).is_key_released_at(timezone.now())
    ):
        message = _(
            "You cannot edit %(problem)s, so you can add it only to homework, and only after its "
            "answer key is released."
        )
        raise ValidationError(message % {"problem": problem})
    return problem


def _save_in_order(activity: Activity, activity_problems: Sequence[ActivityProblem]) -> None:
    for position, activity_problem in enumerate(activity_problems, 1):
        activity_problem.position, activity_problem.label = position, get_column_letter(position)
        activity_problem.save()
    reschedule_activity(activity)
