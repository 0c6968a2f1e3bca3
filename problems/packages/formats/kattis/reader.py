"""Reads a Kattis package."""

from dataclasses import replace
from math import ceil

from common.i18n import gettext as _
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import Group, build_all_or_nothing_groups, build_plan
from problems.packages.formats.kattis import domjudge_scoring, legacy_scoring, scoring
from problems.packages.formats.kattis.data_tree import DataNode, DataTreeReader
from problems.packages.formats.kattis.manifest import (
    KattisManifest,
    read_manifest,
    read_time_limit_s,
)
from problems.packages.formats.kattis.programs import read_input_validators, read_output_validator
from problems.packages.formats.kattis.statement import read_metadata
from problems.packages.formats.kattis.submissions import read_submissions
from problems.packages.parsed_package import ParsedPackage, TimeLimitCalibration
from problems.packages.plan import BuiltinChecker, JuryProgram, TestPlan

DEFAULT_MEMORY_MB = 2048


def read_kattis_package(context: ReaderContext, marker: str) -> ParsedPackage:
    manifest_name = marker if marker.lower() == "problem.yaml" else "problem.yaml"
    manifest = read_manifest(context, manifest_name)
    output_validator = read_output_validator(manifest, context, manifest_name)
    input_validators = read_input_validators(context)
    root = DataTreeReader(manifest, output_validator, input_validators, context).read_tree()
    groups = _build_groups(root, manifest, output_validator, context)
    plan = _extract_common_checker(build_plan(groups, context, "data"))
    if manifest.is_interactive:
        plan = _convert_checker_to_interactor(plan, context)
    max_score = sum(group.points for group in groups) if manifest.is_scoring else None
    solutions = read_submissions(manifest, max_score, context)
    plan = replace(plan, validators=input_validators, solutions=solutions)

    time_limit_s = read_time_limit_s(manifest, context)
    metadata = replace(
        read_metadata(manifest, plan, context),
        time_limit_ms=max(1, round(time_limit_s * 1000)) if time_limit_s else None,
        calibration=None if time_limit_s else _build_calibration(manifest),
        memory_limit_mb=ceil(manifest.limits.memory or DEFAULT_MEMORY_MB),
    )
    return context.build_package(plan, metadata)


def _build_groups(
    root: DataNode,
    manifest: KattisManifest,
    output_validator: JuryProgram | None,
    context: ReaderContext,
) -> list[Group]:
    if not manifest.is_scoring:
        return build_all_or_nothing_groups(root.iter_cases())
    if domjudge_scoring.uses_domjudge_scoring(root, manifest):
        return domjudge_scoring.build_groups(root, manifest, output_validator, context)
    if manifest.is_legacy:
        return legacy_scoring.build_groups(root, manifest, context)
    return scoring.build_groups(root, context)


def _extract_common_checker(plan: TestPlan) -> TestPlan:
    """Move the last test's checker to `plan.checker`, and clear it from each test that uses it."""
    checker = (plan.cases[-1].checker if plan.cases else None) or BuiltinChecker()
    cases = (
        replace(case, checker=None) if case.checker == checker else case for case in plan.cases
    )
    return replace(plan, checker=checker, cases=tuple(cases))


def _convert_checker_to_interactor(plan: TestPlan, context: ReaderContext) -> TestPlan:
    if any(case.checker for case in plan.cases):
        message = _("Interactor arguments that differ between tests are not supported.")
        raise context.build_error("data", "", message)
    interactor = None if isinstance(plan.checker, BuiltinChecker) else plan.checker
    return replace(plan, checker=BuiltinChecker(), interactor=interactor)


def _build_calibration(manifest: KattisManifest) -> TimeLimitCalibration:
    limits = manifest.limits
    if manifest.is_legacy:
        return TimeLimitCalibration(limits.time_multiplier, 1000)
    step_ms = max(1, round(limits.time_resolution * 1000))
    return TimeLimitCalibration(limits.time_multipliers.ac_to_time_limit, step_ms)
