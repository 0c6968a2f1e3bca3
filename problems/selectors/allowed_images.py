from collections.abc import Iterable

from problems.extensions import get_problem_access_policy
from problems.models import AllowedImage, EvaluationSettings, Problem


def list_dependent_problems(
    removed: Iterable[AllowedImage], added: Iterable[AllowedImage] = ()
) -> list[Problem]:
    """Return the problems of running or future activities that this allowlist change disables."""
    old_allowlist = list(AllowedImage.objects.all())
    new_allowlist = [*(set(old_allowlist) - set(removed)), *added]
    problem_ids = get_problem_access_policy().get_scheduled_problem_ids()
    evaluations = EvaluationSettings.objects.filter(problem__in=problem_ids)
    return [
        evaluation.problem
        for evaluation in evaluations.select_related("problem")
        if _has_allowed_images(evaluation, old_allowlist)
        and not _has_allowed_images(evaluation, new_allowlist)
    ]


def _has_allowed_images(evaluation: EvaluationSettings, allowlist: list[AllowedImage]) -> bool:
    return not any(evaluation.iter_image_errors(allowlist))
