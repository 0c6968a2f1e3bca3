"""Creates and updates problems from packages, for the admin, the API and the command line."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Sum
from django.utils.text import get_text_list

from accounts.models import User
from accounts.policies import is_setter
from common.diagnostics import Diagnostic, PackageError, escape_unprintable
from common.i18n import gettext as _
from common.temporary_files import create_temporary_file
from problems.exceptions import ProblemInUseError
from problems.extensions import QuestionWriter, get_problem_access_policy, get_question_store
from problems.messages import catalog
from problems.models import BundleLimits, FilePack, Problem, Tag
from problems.packages.bundles.manifest import BUNDLE_MANIFEST_NAME, MAX_TITLE_CHARS
from problems.packages.bundles.reader import STATEMENT_NAME, Bundle, is_bundle, read_bundle
from problems.packages.files import PackageFiles
from problems.packages.limits import MIB
from problems.policies import check_is_local, check_not_in_use
from problems.signals import judging_changed

from .manifests import apply_manifest, prepare_statement
from .packs import StagedFiles, stage_bundle
from .uploads import (
    PackageSource,
    format_unknown_tags_warning,
    read_upload,
    replace_tests,
    stage_tests,
    stage_upload,
)
from .versions import build_unsaved_version, create_version


@dataclass(frozen=True)
class ImportResult:
    problem: Problem
    warnings: list[str]
    additional_problems: Sequence[Problem] = ()  # if the package contains several problems


def import_package(
    source: PackageSource,
    *,
    user: User,
    name: str,
    jury_overrides: PackageFiles | None = None,
    **fields: Any,
) -> ImportResult:
    """Create problems from a package in any supported format.

    `fields` override the package's values. The file name `name` supplies the default title.
    """
    if is_bundle(source):
        if jury_overrides:
            raise PackageError.from_message(_("A bundle cannot have a checker or an interactor."))
        return import_bundle(source, user=user, **fields)
    problems, warnings = [], []
    with read_upload(source, jury_overrides) as packages:
        if len(packages) > 1 and (jury_overrides or "title" in fields):
            message = _(
                "These %(count)s problems cannot share one title or checker.", count=len(packages)
            )
            raise PackageError.from_message(message)
        for package in packages:
            title = escape_unprintable(package.metadata.title or PurePath(name).stem)
            title = title[:MAX_TITLE_CHARS].strip() or "Untitled"
            problem = Problem(owner=user, **{"title": title, **fields})
            with stage_upload(package) as upload:
                warnings += replace_tests(problem, upload, author=user, explicit_fields=fields)
            problems.append(problem)
    return ImportResult(problems[0], list(dict.fromkeys(warnings)), problems[1:])


def import_problem(
    problem: Problem, source: PackageSource, *, samples: Collection[int] = ()
) -> list[str]:
    """Atomically save the new `problem` with the tests in `source`, and return warnings."""
    problem.full_clean()
    with stage_tests(source) as upload:
        return replace_tests(problem, upload, author=problem.owner, samples=samples)


def replace_package(problem: Problem, source: PackageSource, *, user: User) -> ImportResult:
    if is_bundle(source):
        return import_bundle(source, user=user, target=problem)
    with stage_tests(source, problem) as upload:
        return ImportResult(problem, replace_tests(problem, upload, author=user))


@transaction.atomic
def remove_package(problem: Problem) -> None:
    """Clear `problem.version`. The versions remain, and can be restored."""
    check_not_in_use(problem)
    problem.version = None
    problem.save(update_fields=["version", "updated_at"])
    judging_changed.send(Problem, problem=problem, calibration=None)


def import_bundle(
    source: PackageSource, *, user: User, target: Problem | None = None, **fields: Any
) -> ImportResult:
    """Atomically create or update a problem from a bundle.

    Update `target` if it is given. For a superuser, it defaults to the problem that has the
    manifest's type and number.
    """
    with ExitStack() as stack:
        package_zip = stack.enter_context(create_temporary_file())
        bundle = read_bundle(source, package_zip)
        stack.enter_context(prepare_statement(bundle.statement, file_name=STATEMENT_NAME))
        staged_files = write_questions = None
        if bundle.manifest.programming:
            staged_files = stack.enter_context(stage_bundle(package_zip))
        else:
            write_questions = _prepare_questions(bundle, user, target)
        with transaction.atomic():
            problem = _get_target_problem(bundle, user, target)
            check_is_local(problem)
            warnings = [] if target else _prepare_overwrite(problem, bundle, user)
            warnings += _save_bundle_fields(problem, bundle, user, fields)
            if write_questions:
                warnings += write_questions(problem, user)
            _save_bundle_files(problem, staged_files, user)
    return ImportResult(problem, [*bundle.warnings, *warnings])


def _prepare_questions(bundle: Bundle, user: User, target: Problem | None) -> QuestionWriter:
    paper = _get_target_problem(bundle, user, target)
    return get_question_store().prepare_replacement(paper if paper.pk else None, bundle.questions)


def _get_target_problem(bundle: Bundle, user: User, target: Problem | None) -> Problem:
    """Return a fresh instance of the problem to update, or an unsaved one."""
    metadata = bundle.manifest.metadata
    if target is None:
        same_id = Problem.objects.filter(type=metadata.type, number=metadata.number or 0)
        return (user.is_superuser and same_id.first()) or Problem(owner=user)
    if metadata.type != target.type or metadata.number not in (None, target.number):
        message = _(
            "The bundle is for %(manifest_id)s, but this problem is %(problem)s.",
            manifest_id=f"{metadata.type}{metadata.number or ''}",
            problem=target.display_id,
        )
        raise PackageError(Diagnostic(BUNDLE_MANIFEST_NAME, "type and number", message))
    return Problem.objects.get(pk=target.pk)


def _prepare_overwrite(problem: Problem, bundle: Bundle, user: User) -> list[str]:
    """Return warnings, since the number in another site's bundle can match an unrelated problem.

    If a student owns `problem`, transfer it to `user`.
    """
    warnings = []
    if problem.pk and problem.title != bundle.manifest.metadata.title:
        if get_problem_access_policy().is_in_running_activity(problem.pk):
            message = _(
                "The bundle would replace %(problem)s, which has the same type and number and is "
                "part of running homework, an exam or a contest. Change the bundle's number, or "
                "upload it on that problem's page.",
                problem=problem,
            )
            raise ProblemInUseError.from_message(message)
        message = _(
            "This replaced %(problem)s, which had the same type and number.", problem=problem
        )
        warnings.append(message)
    if problem.owner != user and not is_setter(problem.owner):
        message = _(
            "You now own this problem, so that %(owner)s cannot read its hidden data.",
            owner=problem.owner,
        )
        warnings.append(message)
        problem.owner = user
    return warnings


def _save_bundle_fields(
    problem: Problem, bundle: Bundle, user: User, fields: dict[str, Any]
) -> list[str]:
    """Save `problem` with the bundle's manifest, statement and template, and return warnings."""
    manifest, warnings = bundle.manifest, []
    if title := fields.get("title"):
        manifest = replace(manifest, metadata=manifest.metadata.model_copy(update={"title": title}))
    if ignored_names := sorted(fields.keys() - {"title", "visibility"}):
        names = get_text_list(list(ignored_names), _("and"))
        message = _("Ignored %(names)s: a bundle's manifest sets its limits.", names=names)
        warnings.append(message)
    tags = None
    if (tag_names := manifest.metadata.tags) is not None:
        tags = list(Tag.objects.filter(name__in=tag_names))
        if unknown_names := sorted(set(tag_names) - {tag.name for tag in tags}):
            warnings.append(format_unknown_tags_warning(unknown_names))
    problem.statement = bundle.statement
    problem.visibility = fields.get("visibility") or problem.visibility
    apply_manifest(problem, manifest, user=user, tags=tags, file_name=BUNDLE_MANIFEST_NAME)
    if not problem.is_paper:
        problem.evaluation.template = bundle.template
        problem.evaluation.save(update_fields=["template"])
    return warnings


def _save_bundle_files(problem: Problem, staged_files: StagedFiles | None, user: User) -> None:
    """`staged_files` is None for a paper, which has no versions."""
    if staged_files is None:
        problem.version = None
        problem.save(update_fields=["version"])
        return
    content = build_unsaved_version(staged_files, None)
    content.file_rows = staged_files.save(problem)
    create_version(problem, content, author=user, note=catalog.BUNDLE_UPLOADED)
    if not is_setter(user):
        _check_storage_quota(user)


def _check_storage_quota(user: User) -> None:
    quota_mb = BundleLimits.load().max_student_storage_mb
    packs = FilePack.objects.filter(problem__owner=user)
    if packs.aggregate(used_bytes=Sum("size", default=0))["used_bytes"] > quota_mb * MIB:
        message = _(
            "Your problems can use at most %(quota_mb)s MB of storage. Delete one first.",
            quota_mb=quota_mb,
        )
        raise PermissionDenied(message)
