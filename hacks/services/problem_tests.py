"""Add hacks to a problem's tests."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _

from accounts.models import User
from common.diagnostics import Diagnostics
from common.temporary_files import create_temporary_directory
from hacks.models import Hack
from hacks.policies.access import PracticeHackPolicy
from hacks.policies.eligibility import get_input_digests
from hacks.selectors.fingerprints import compute_fingerprint
from judging.engine.hacks import get_template_cases
from problems.models import Problem
from problems.packages import PackageError
from problems.packages.files import PackageFile, PackageFiles
from problems.packages.init_yml import INIT_YML_NAME, read_init_yml, serialize_init_yml
from problems.packages.init_yml.reader import parse_package
from problems.packages.jury_overrides import get_override_role
from problems.packages.limits import MAX_MANIFEST_BYTES
from problems.packages.plan import TestCase, TestPlan
from problems.selectors.files import compute_file_digest, open_version_files
from problems.services.files import EditConflictError, FileChange, save_file_changes


def add_hacks_as_tests(
    problem: Problem, subtask_by_hack: Mapping[Hack, int], *, author: User
) -> list[str]:
    """Add each hack to its subtask, in one new version. Return the warnings."""
    problem = Problem.objects.get(pk=problem.pk)
    if not PracticeHackPolicy(problem).is_managed_by(author):
        raise PermissionDenied(_("Only the problem's setters can change its tests."))
    new_hacks = _filter_new_hacks(subtask_by_hack, problem)
    assert problem.version is not None
    with open_version_files(problem.version) as files:
        plan = _read_manifest_plan(files)
        text = files[INIT_YML_NAME].read(MAX_MANIFEST_BYTES).decode()
        changes = []
        for hack in new_hacks:
            stem = f"hacks/{hack.uuid.hex[:12]}"
            template_case = get_template_cases(plan)[subtask_by_hack[hack]]
            case = replace(template_case, input=f"{stem}.in", answer=f"{stem}.out")
            plan = _insert_case(plan, template_case, case)
            text = _insert_manifest_line(text, template_case, case)
            for name, file in ((case.input, hack.input), (case.answer, hack.answer)):
                current_digest = compute_file_digest(files[name]) if name in files else None
                changes.append(FileChange(name, current_digest, _build_package_file(name, file)))
        manifest = _build_manifest_file(
            text if _matches_plan(text, plan, files) else serialize_init_yml(plan)
        )
        changes.append(
            FileChange(INIT_YML_NAME, compute_file_digest(files[INIT_YML_NAME]), manifest)
        )
    try:
        return save_file_changes(problem, changes, author=author)
    except (EditConflictError, PackageError) as error:
        raise ValidationError(str(error)) from error


def _filter_new_hacks(subtask_by_hack: Mapping[Hack, int], problem: Problem) -> list[Hack]:
    fingerprint, test_digests = compute_fingerprint(problem), get_input_digests(problem.version)
    hack_by_digest: dict[str, Hack] = {}
    for hack, subtask in subtask_by_hack.items():
        if hack.outcome not in Hack.TARGET_FAILED_OUTCOMES:
            raise ValidationError(
                _("Only a hack on which the solution failed can be added as a test.")
            )
        if hack.fingerprint != fingerprint:
            raise ValidationError(
                _("The problem's programs or limits have changed. Rejudge the hack first.")
            )
        if subtask not in hack.subtasks:
            raise ValidationError(_("The input is not valid for that subtask."))
        if hack.input_digest not in test_digests:
            hack_by_digest.setdefault(hack.input_digest, hack)
    if not hack_by_digest:
        raise ValidationError(_("There is no new input to add to the tests."))
    return list(hack_by_digest.values())


def _read_manifest_plan(files: PackageFiles) -> TestPlan:
    """Return the plan in init.yml, without the problem's checker or interactor override."""
    with ExitStack() as stack:
        directory = Path(stack.enter_context(create_temporary_directory()))
        has_jury_override = any(map(get_override_role, files))
        return parse_package(
            dict(files), directory, Diagnostics(), stack, has_jury_override=has_jury_override
        ).plan


def _insert_case(plan: TestPlan, template_case: TestCase, case: TestCase) -> TestPlan:
    index = len(plan.cases) - plan.cases[::-1].index(template_case)
    return replace(plan, cases=(*plan.cases[:index], case, *plan.cases[index:]))


def _insert_manifest_line(text: str, template_case: TestCase, case: TestCase) -> str:
    """Copy the line of `template_case`, which preserves the setter's comments and layout."""
    lines = text.splitlines()
    old_key, new_key = f"in: {template_case.input}", f"in: {case.input}"
    if indexes := [index for index, line in enumerate(lines) if old_key in line]:
        line = lines[indexes[-1]].partition(" #")[0]
        if template_case.answer:
            line = line.replace(f"out: {template_case.answer}", f"out: {case.answer}")
        else:
            new_key += f", out: {case.answer}"
        lines.insert(indexes[-1] + 1, line.replace(old_key, new_key))
    return "\n".join([*lines, ""])


def _matches_plan(text: str, plan: TestPlan, files: PackageFiles) -> bool:
    diagnostics, has_jury_override = Diagnostics(), any(map(get_override_role, files))
    try:
        manifest = read_init_yml(
            _build_manifest_file(text), diagnostics, has_jury_override=has_jury_override
        )
    except PackageError:
        return False
    return manifest.plan == plan and not diagnostics.has_errors


def _build_manifest_file(text: str) -> PackageFile:
    return PackageFile.from_bytes(INIT_YML_NAME, text.encode())


def _build_package_file(name: str, file: FieldFile) -> PackageFile:
    return PackageFile(name, file.size, partial(file.storage.open, str(file)))
