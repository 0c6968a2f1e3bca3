"""Creates problem versions. Each change to a problem calls `create_version` in its transaction."""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Subquery

from accounts.models import User
from common.i18n import gettext as _
from common.markdown.cache import prerender_markdown
from problems.exceptions import ProblemInUseError
from problems.extensions import get_problem_access_policy
from problems.messages import catalog
from problems.models import EvaluationSettings, Problem, ProblemVersion
from problems.models.version import PLAN_ADAPTER
from problems.packages.parsed_package import TimeLimitCalibration
from problems.packages.plan import TestPlan
from problems.policies import ADMIN_ONLY_FIELDS
from problems.selectors.diffs import get_changed_file_names
from problems.selectors.files import open_version_files
from problems.selectors.samples import read_samples
from problems.selectors.snapshots import (
    build_field_snapshot,
    get_field_instance,
    get_snapshot_field_names,
    is_judging_equivalent,
)
from problems.selectors.summaries import build_test_summary
from problems.selectors.version_notes import build_change_note
from problems.signals import judging_changed

from .packs import StagedFiles

CONTENT_FIELDS = ("digest", "file_rows", "plan_data", "test_summary", "samples")


def lock_current_version(problem: Problem) -> ProblemVersion | None:
    """Lock the row of `problem` until the transaction ends, and return its current version."""
    rows = Problem.objects.filter(pk=problem.pk).select_for_update()
    version_id = rows.values_list("version", flat=True).get()
    if version_id != problem.version_id:
        problem.refresh_from_db(fields=["version"])
    return problem.version


def load_current_version(problem: Problem) -> None:
    """Fetch every field of `problem.version`. It can be megabytes: do so before a transaction."""
    problem.version = ProblemVersion.objects.filter(pk=problem.version_id or 0).first()


def refresh_problem(problem: Problem) -> None:
    """Like `refresh_from_db`, but keep the loaded version if it is still the current one."""
    version = problem.version
    problem.refresh_from_db()
    reuse_version(problem, version)


def reuse_version(problem: Problem, version: ProblemVersion | None) -> None:
    """Cache `version` on `problem` if it is the current one, to avoid fetching it again."""
    if version and version.pk == problem.version_id:
        problem.version = version


def build_unsaved_version(staged_files: StagedFiles, plan: TestPlan | None) -> ProblemVersion:
    """Return an unsaved version of `staged_files` and `plan`.

    The caller sets `samples`, and sets `file_rows` from `staged_files.save`.
    """
    return ProblemVersion(
        digest=staged_files.digest,
        plan_data=plan and PLAN_ADAPTER.dump_python(plan, mode="json", exclude_defaults=True),
        test_summary=build_test_summary(plan) if plan else {},
    )


def copy_version_with_samples(version: ProblemVersion, numbers: Collection[int]) -> ProblemVersion:
    """Return an unsaved copy. This reads storage, so call it before the transaction."""
    copy = _copy_version(version)
    with open_version_files(version) as files:
        copy.samples = read_samples(numbers, version.plan, version.contents, files)
    return copy


@transaction.atomic
def create_version(
    problem: Problem,
    content: ProblemVersion | None = None,
    *,
    author: User | None,
    note: str = "",
    calibration: TimeLimitCalibration | None = None,
) -> None:
    """Save the fields of `problem` and the `CONTENT_FIELDS` of `content` as its current version.

    `content` defaults to the current version, and `note` to a list of the changes. Do nothing if
    the problem has no files or nothing changed.
    """
    old = lock_current_version(problem)
    if (content := content or old) is None:
        return
    new = _copy_version(content)
    new.field_snapshot = build_field_snapshot(problem)
    if old and _is_identical(old, new):
        return
    if old and _accepts_zip(old) != _accepts_zip(new):
        _check_submission_format_can_change(problem)
    new.problem, new.author = problem, author
    new.number = problem.versions.aggregate(last=Max("number", default=0))["last"] + 1
    new.note = note or _describe_change(old, new)
    _insert_version(new, source=old if old and old.digest == new.digest else content)
    problem.version = new
    problem.save(update_fields=["version", "updated_at"])
    if old is None or not is_judging_equivalent(old, new):
        judging_changed.send(Problem, problem=problem, calibration=calibration)


def set_samples(problem: Problem, numbers: Collection[int], *, author: User) -> None:
    """Make the tests in `numbers` the samples. Retry if another editor saves a version first."""
    while version := problem.version:
        content = copy_version_with_samples(version, numbers)
        with transaction.atomic():
            if lock_current_version(problem) == version:
                create_version(problem, content, author=author)
                return


def restore_version(problem: Problem, version: ProblemVersion, *, author: User) -> None:
    """Save a copy of `version` as the newest version, which keeps the history intact."""
    load_current_version(problem)
    with prerender_markdown(version.field_snapshot.get("statement", "")), transaction.atomic():
        refresh_problem(problem)
        if problem.is_paper or (version.plan_data is None) != problem.is_bundle:
            message = _("The kind of the problem has changed since %(version)s.", version=version)
            raise ValidationError(message)
        _restore_fields(problem, version.field_snapshot, author)
        note = catalog.VERSION_RESTORED.with_parameters(number=version.number)
        create_version(problem, version, author=author, note=note)


def _restore_fields(problem: Problem, snapshot: dict[str, Any], user: User) -> None:
    """Raise ValidationError for a value that the site no longer allows, such as a Docker image."""
    for name in snapshot.keys() & get_snapshot_field_names(problem):
        if user.is_superuser or name not in ADMIN_ONLY_FIELDS:
            setattr(get_field_instance(problem, name), name, snapshot[name])
    if problem.is_bundle:
        problem.evaluation.full_clean()
        problem.evaluation.save()
    problem.save()


def _insert_version(version: ProblemVersion, *, source: ProblemVersion) -> None:
    """Insert `version`, with the `file_rows` of `source`.

    If `source` is saved, the database copies its `file_rows`, which are slow to encode.
    """
    if source.pk:
        source_rows = ProblemVersion.objects.filter(pk=source.pk)
        version.file_rows = Subquery(source_rows.values("file_rows"))
    version.save()
    version.file_rows = source.file_rows


def _is_identical(old: ProblemVersion, new: ProblemVersion) -> bool:
    field_names = ("field_snapshot", "digest", "samples")
    return all(getattr(old, name) == getattr(new, name) for name in field_names)


def _accepts_zip(version: ProblemVersion) -> bool:
    is_artifact = version.field_snapshot.get("submission_mode") == EvaluationSettings.Mode.ARTIFACT
    return is_artifact or bool(version.test_summary.get("is_output_only"))


def _check_submission_format_can_change(problem: Problem) -> None:
    if get_problem_access_policy().is_in_running_activity(problem.pk):
        message = _(
            "A problem cannot change between code and zip submissions while homework, an exam or "
            "a contest that has it is running."
        )
        raise ProblemInUseError.from_message(message)


def _copy_version(version: ProblemVersion) -> ProblemVersion:
    return ProblemVersion(**{name: getattr(version, name) for name in CONTENT_FIELDS})


def _describe_change(old: ProblemVersion | None, new: ProblemVersion) -> str:
    if old is None:
        return catalog.VERSION_CREATED
    field_names = [
        name for name, value in new.field_snapshot.items() if value != old.field_snapshot.get(name)
    ]
    if old.sample_numbers != new.sample_numbers:
        field_names.append("samples")
    file_names = () if old.digest == new.digest else get_changed_file_names(old, new)
    return build_change_note(field_names, file_names)
