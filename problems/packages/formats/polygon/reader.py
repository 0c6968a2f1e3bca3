"""Reads a Polygon full package."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from xml.etree.ElementTree import Element

from pydantic import Field

from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.files import normalize_path
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.polygon.statement import read_metadata
from problems.packages.formats.polygon.testset import read_testset
from problems.packages.formats.safe_xml import iter_root_children
from problems.packages.formats.schema import BaseName, ManifestModel, parse_model
from problems.packages.parsed_package import ParsedPackage
from problems.packages.plan import (
    BuiltinChecker,
    CallingConvention,
    JuryProgram,
    PointsScale,
    ReferenceSolution,
)

MAX_MANIFEST_BYTES = 8 * limits.MIB
VERDICTS_BY_SOLUTION_TAG = {
    "main": ("AC",),
    "accepted": ("AC",),
    "wrong-answer": ("WA", "PAC"),
    "presentation-error": ("WA",),
    "time-limit-exceeded": ("TLE",),
    "memory-limit-exceeded": ("MLE",),
    "time-limit-exceeded-or-accepted": ("TLE", "AC"),
    "time-limit-exceeded-or-memory-limit-exceeded": ("TLE", "MLE"),
    "rejected": ("WA", "PAC", "TLE", "MLE", "OLE", "RE"),
}
# testlib calls that require the --group and --testset arguments.
GROUP_CALL_PATTERN = re.compile(rb"\bchecker\s*\.\s*(group|testset)\s*\(")


class JudgingAttributes(ManifestModel):
    input_file: BaseName = Field("", alias="input-file")
    output_file: BaseName = Field("", alias="output-file")
    run_count: int = Field(1, alias="run-count")
    is_percent: bool = Field(False, alias="treat-points-from-checker-as-percent")


def read_polygon_package(context: ReaderContext, manifest_name: str) -> ParsedPackage:
    content = context.files[manifest_name].read(MAX_MANIFEST_BYTES)
    context.budget.consume(xml_bytes=len(content))
    root = Element("problem")
    root[:] = list(iter_root_children(context.location_prefix + manifest_name, [content]))
    if (judging := root.find("judging")) is None:
        message = _("This is not a Polygon manifest: it has no judging element.")
        raise context.build_error(manifest_name, "", message)
    options = parse_model(JudgingAttributes, judging.attrib, context, manifest_name, "judging")
    _reject_unsupported_features(root, options, context, manifest_name)

    scale = PointsScale.PERCENT if options.is_percent else PointsScale.POINTS
    checker = _read_jury_program(root, "checker", scale, context)
    interactor = _read_jury_program(root, "interactor", scale, context)
    needs_group = checker and GROUP_CALL_PATTERN.search(context.read_source(checker.files[0]))
    testset = read_testset(judging, checker if needs_group else None, context, manifest_name)
    if not (checker or interactor):
        message = _("There is no checker, so output is compared with the answer files.")
        context.add_warning(manifest_name, message)
    plan = replace(
        testset.plan,
        checker=checker or BuiltinChecker(),
        interactor=interactor,
        input_file="" if options.input_file == "stdin" else options.input_file,
        output_file="" if options.output_file == "stdout" else options.output_file,
        validators=tuple(_read_validators(root, context)),
        solutions=tuple(_read_solutions(root, context)),
    )
    metadata = replace(
        read_metadata(root, plan, testset.samples, context),
        time_limit_ms=ceil(testset.time_limit_ms),
        memory_limit_mb=ceil(testset.memory_limit_bytes / limits.MIB),
    )
    return context.build_package(plan, metadata)


def _reject_unsupported_features(
    root: Element, options: JudgingAttributes, context: ReaderContext, manifest_name: str
) -> None:
    if options.run_count != 1:
        message = _("Multi-pass problems are not supported.")
        raise context.build_error(manifest_name, "run-count", message)
    for resource in root.iterfind("files/resources/file"):
        if resource.find("assets/asset[@name='solution']") is not None:
            message = _("Polygon graders, which are compiled with solutions, are not supported.")
            raise context.build_error(resource.get("path", manifest_name), "", message)
    if root.find("assets/scorer") is not None:
        raise context.build_error(manifest_name, "scorer", _("Custom scorers are not supported."))


def _get_source(asset: Element) -> tuple[str, str]:
    """Return the path and the declared language of the asset's source file."""
    source = asset.find("source")
    attributes = {} if source is None else source.attrib
    return normalize_path(attributes.get("path", "")), attributes.get("type", "")


def _read_jury_program(
    root: Element, role: str, scale: PointsScale, context: ReaderContext
) -> JuryProgram | None:
    if (asset := root.find(f"assets/{role}")) is None:
        return None
    path, declared_language = _get_source(asset)
    program = context.require_program(path or role, CallingConvention.TESTLIB, declared_language)
    return replace(program, scale=scale)


def _read_validators(root: Element, context: ReaderContext) -> Iterator[JuryProgram]:
    for asset in root.iterfind("assets/validators/validator"):
        path, declared_language = _get_source(asset)
        if language := context.detect_language_or_warn(path, declared_language):
            yield JuryProgram((path,), language, arguments=("--testset", "tests"))


def _read_solutions(root: Element, context: ReaderContext) -> Iterator[ReferenceSolution]:
    assets = root.findall("assets/solutions/solution")
    for asset in sorted(assets, key=lambda asset: asset.get("tag") != "main"):
        (path, declared_language), tag = _get_source(asset), asset.get("tag", "")
        if tag not in VERDICTS_BY_SOLUTION_TAG:
            message = _('Skipped, because the tag "%(tag)s" is not a verdict.', tag=tag[:60])
            context.add_warning(path, message)
        elif language := context.detect_language_or_warn(path, declared_language):
            yield ReferenceSolution(path, language, VERDICTS_BY_SOLUTION_TAG[tag])
