"""Applies the fields of a bundle manifest, or of an API request in that format, to a problem."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.db import transaction

from accounts.models import User
from common.diagnostics import Diagnostic, Diagnostics, PackageError
from common.i18n import gettext as _
from common.markdown.cache import get_prerendered_html, prerender_markdown
from common.markdown.limits import MarkdownLimitError
from problems.exceptions import ProblemInUseError
from problems.models import EvaluationSettings, Problem, Tag
from problems.models.evaluation import MANIFEST_PATHS
from problems.packages.bundles.manifest import BundleManifest, parse_bundle_manifest
from problems.policies import check_manifest_permissions, check_not_in_use
from problems.selectors.manifests import build_manifest

from .versions import create_version, load_current_version, refresh_problem


def save_problem(
    problem: Problem,
    manifest_data: Mapping[str, Any],
    *,
    user: User,
    fields: Mapping[str, Any],
    tags: Sequence[Tag] | None,
) -> None:
    """Create or update `problem` from unvalidated `manifest_data` and validated model `fields`.

    Anything omitted keeps its value. Raise IntegrityError if the display ID is taken.
    """
    manifest = _parse_partial_manifest(problem, manifest_data)
    statement = manifest.metadata.description
    load_current_version(problem)
    with prepare_statement(statement or "", file_name=""), transaction.atomic():
        if problem.pk:
            refresh_problem(problem)  # a stale instance would overwrite a concurrent upload
        if statement is not None:
            problem.statement = statement
        for name, value in fields.items():
            setattr(problem, name, value)
        apply_manifest(problem, manifest, user=user, tags=tags, file_name="")
        create_version(problem, author=user)


def _parse_partial_manifest(problem: Problem, manifest_data: Mapping[str, Any]) -> BundleManifest:
    data = {**(build_manifest(problem) if problem.pk else {}), **manifest_data}
    diagnostics = Diagnostics()
    is_classic = bool(problem.pk) and problem.kind in (Problem.Kind.CLASSIC, Problem.Kind.REMOTE)
    manifest = parse_bundle_manifest(data, diagnostics, file="", is_classic=is_classic)
    if manifest is None:
        raise PackageError(*diagnostics.errors)
    if problem.pk and manifest.metadata.is_objective != problem.is_paper:
        raise PackageError(Diagnostic("", "is_objective", _("This cannot be changed.")))
    return manifest


@contextmanager
def prepare_statement(statement: str, *, file_name: str) -> Iterator[None]:
    """Like `prerender_markdown`, but an invalid `statement` raises PackageError on entry."""
    with prerender_markdown(statement):
        try:
            get_prerendered_html(statement)
        except MarkdownLimitError as error:
            field_name = "" if file_name else "description"
            raise PackageError(Diagnostic(file_name, field_name, str(error))) from error
        yield


def apply_manifest(
    problem: Problem,
    manifest: BundleManifest,
    *,
    user: User,
    tags: Sequence[Tag] | None,
    file_name: str,
) -> None:
    """Save `problem` with the fields of `manifest`, inside the caller's transaction.

    If `tags` is None, the tags are unchanged. `file_name` labels the errors.
    """
    metadata, evaluation = manifest.metadata, None
    if manifest.programming:
        evaluation = getattr(problem, "evaluation", None) or EvaluationSettings()
    check_manifest_permissions(problem, manifest, evaluation, user=user, file_name=file_name)

    errors = []
    if evaluation and manifest.programming:
        evaluation.update_from_manifest(manifest.programming)
        errors += [
            replace(error, file=file_name, field=MANIFEST_PATHS[error.field])
            for error in evaluation.iter_site_limit_errors()
        ]
    if metadata.is_objective:
        errors += _list_paper_tag_errors(problem, tags, file_name)
    if errors:
        raise PackageError(*errors)

    if metadata.number or metadata.type != problem.type:
        problem.number = metadata.number or 0  # `Problem.save` replaces 0 with the next number
    problem.title, problem.difficulty = metadata.title, metadata.difficulty
    problem.type = metadata.type
    if error_message := problem.get_renumbering_error():
        raise ProblemInUseError.from_message(error_message)
    if evaluation or metadata.is_objective:
        kind = Problem.Kind.BUNDLE if evaluation else Problem.Kind.PAPER
        if problem.pk and kind != problem.kind:
            check_not_in_use(problem)
        problem.kind = kind
    problem.save()
    if tags is not None:
        problem.tags.set(tags)
    if evaluation:
        evaluation.problem = problem
        evaluation.save()
    else:
        EvaluationSettings.objects.filter(problem=problem).delete()


def _list_paper_tag_errors(
    problem: Problem, new_tags: Sequence[Tag] | None, file_name: str
) -> list[Diagnostic]:
    tags = problem.tags.all() if new_tags is None and problem.pk else new_tags or ()
    message = _("%(tag)s is an algorithm tag, which a paper cannot have.")
    return [
        Diagnostic(file_name, "tags", message % {"tag": tag})
        for tag in tags
        if tag.kind == Tag.Kind.ALGORITHM
    ]
