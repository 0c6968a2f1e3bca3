"""Who may change or delete a problem. `ProblemQuerySet` decides who may view or edit one."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db.models import PROTECT, ManyToOneRel

from accounts.models import User
from accounts.policies import is_setter
from common.diagnostics import PackageError
from common.i18n import gettext as _

from .exceptions import ProblemInUseError
from .models import BundleLimits, EvaluationSettings, Problem
from .packages.bundles.manifest import BundleManifest

# The fields of `EvaluationSettings` that only a superuser may change.
ADMIN_ONLY_FIELDS = ("command", "network", "uses_llm", "llm_max_calls", "llm_max_tokens")


def check_is_local(problem: Problem) -> None:
    """Raise PackageError if `problem` is a remote problem, which has no files."""
    if problem.is_remote:
        message = _(
            "%(problem)s is judged on another site, so it has no files here.",
            problem=problem.display_id,
        )
        raise PackageError.from_message(message)


def check_not_in_use(problem: Problem) -> None:
    if is_in_use([problem]):
        message = _("This problem is part of homework, an exam or a contest.")
        raise ProblemInUseError.from_message(message)


def is_in_use(problems: Iterable[Problem]) -> bool:
    """Return whether a PROTECT foreign key, such as an activity's, refers to any of `problems`."""
    return any(
        relation.related_model._default_manager.filter(
            **{f"{relation.field.name}__in": problems}
        ).exists()
        for relation in Problem._meta.related_objects
        if isinstance(relation, ManyToOneRel) and relation.on_delete is PROTECT
    )


def can_delete(user: User, problems: Iterable[Problem]) -> bool:
    """Return whether `user` may delete `problems`, given that `user` may edit them.

    Only a superuser may delete other users' data along with a problem. That is any row, in any
    app, that refers to the problem and has a `user` field.
    """
    if is_in_use(problems):
        return False
    if user.is_superuser:
        return True
    if any(problem.owner_id != user.pk for problem in problems):  # `user` is a co-editor
        return False
    for relation in Problem._meta.related_objects:
        model = relation.related_model
        if isinstance(relation, ManyToOneRel) and hasattr(model, "user"):
            rows = model._default_manager.filter(**{f"{relation.field.name}__in": problems})
            if rows.exclude(user=user).exists():
                return False
    return True


def check_manifest_permissions(
    problem: Problem,
    manifest: BundleManifest,
    evaluation: EvaluationSettings | None,
    *,
    user: User,
    file_name: str,
) -> None:
    """Raise PackageError or PermissionDenied if `user` may not apply `manifest` to `problem`.

    `evaluation` has the current settings. `file_name` is empty if `manifest` is a request body.
    """
    if user.is_superuser:
        return
    if manifest.metadata.number not in (None, problem.number):
        message = _("Only an admin may set the number. Omit it.")
        raise PackageError.from_message(message, file=file_name, field="number")
    if manifest.metadata.type == Problem.Type.OFFICIAL.value:
        message = _("Only an admin may create a problem of type P.")
        if file_name:
            raise PackageError.from_message(message, file=file_name, field="type")
        raise PermissionDenied(message)
    if manifest.programming and evaluation:
        evaluator = manifest.programming.runtime_config.evaluator
        if evaluator.command not in (evaluation.command, EvaluationSettings().command):
            raise PermissionDenied(_("Only an admin may set runtime_config.evaluator.command."))
        if evaluator.network.enabled and not evaluation.network:
            raise PermissionDenied(_("Only an admin may set runtime_config.evaluator.network."))
    if not is_setter(user):
        _check_student_permissions(problem, user)


def _check_student_permissions(problem: Problem, user: User) -> None:
    if problem.visibility == Problem.Visibility.PUBLIC:
        raise PermissionDenied(_("Only setters may publish a problem."))
    limit = BundleLimits.load().max_student_problems
    if problem.pk is None and user.problems.count() >= limit:
        message = _("You have reached the problem limit of %(limit)s. Delete a problem first.")
        raise PermissionDenied(message % {"limit": limit})
