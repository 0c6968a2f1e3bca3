"""In an activity, a language must be allowed by both the activity and the problem."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from contests.models import Activity
from judging.selectors.languages import (
    format_languages,
    get_allowed_language_keys,
    get_supported_language_keys,
)
from problems.models import Problem


def accepts_language(activity: Activity, problem: Problem, key: str) -> bool:
    """Return whether `activity` allows the language `key` for `problem`.

    An output-only problem has no language, so the restriction does not apply to it.
    """
    return activity.allows_language(key) or not get_supported_language_keys(problem)


def validate_language(activity: Activity, problem: Problem, key: str) -> None:
    if accepts_language(activity, problem, key):
        return
    validate_shared_language(activity.allowed_languages, [problem])
    message = _("“%(activity)s” does not allow %(language)s. Choose from: %(languages)s.")
    values = {
        "activity": activity,
        "language": format_languages([key]),
        "languages": format_languages(
            filter(activity.allows_language, get_allowed_language_keys(problem))
        ),
    }
    raise ValidationError({"language": message % values})


def validate_shared_language(activity_keys: list[str], problems: Iterable[Problem]) -> None:
    """Raise ValidationError for each problem that accepts none of `activity_keys`."""
    if not activity_keys:
        return
    message = _(
        "%(problem)s accepts only %(problem_languages)s, but this activity "
        "allows only %(activity_languages)s. They must share at least one language."
    )
    errors = [
        message
        % {
            "problem": problem,
            "problem_languages": format_languages(problem_keys),
            "activity_languages": format_languages(activity_keys),
        }
        for problem in problems
        if (problem_keys := get_allowed_language_keys(problem))
        and not {*problem_keys} & {*activity_keys}
    ]
    if errors:
        raise ValidationError(errors)


def validate_problem_languages(problem: Problem, allowed_keys: list[str]) -> None:
    """Raise ValidationError if `allowed_keys` has no language in common with a current activity.

    The message does not name the activity, which the problem's editor may not be allowed to see.
    """
    problem_keys = set(allowed_keys) & set(get_supported_language_keys(problem))
    if not (problem.pk and problem_keys):
        return
    activities = Activity.objects.filter(activity_problems__problem=problem, is_finalized=False)
    for activity_keys in activities.values_list("allowed_languages", flat=True):
        if activity_keys and not problem_keys & set(activity_keys):
            message = _(
                "This problem is part of an activity that allows only "
                "%(languages)s. Allow at least one of them."
            )
            raise ValidationError(message % {"languages": format_languages(activity_keys)})
