"""Reads a problem that Hydro exported, or only its test data."""

import re
from collections.abc import Iterator
from dataclasses import replace

from common.diagnostics import format_names
from common.i18n import gettext as _
from problems.packages.files import read_text
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import build_plan
from problems.packages.formats.hydro.config import HydroConfig, ProgramSource, read_config
from problems.packages.formats.hydro.subtasks import read_subtasks
from problems.packages.formats.markup.statement import StatementBuilder, choose_statement_language
from problems.packages.formats.schema import ManifestModel, OneOrMore, parse_yaml_file
from problems.packages.languages import detect_language
from problems.packages.parsed_package import ParsedPackage, ProblemMetadata
from problems.packages.plan import (
    BuiltinChecker,
    CallingConvention,
    Checker,
    CheckerMethod,
    JuryProgram,
    PointsScale,
    ReferenceSolution,
)
from problems.packages.safe_yaml import ShortText

METHOD_BY_CHECKER_TYPE = {"default": CheckerMethod.HYDRO, "strict": CheckerMethod.HYDRO_STRICT}
# Hydro provides testlib's standard checkers by name. These built-in checkers are equivalent.
BUILTIN_BY_TESTLIB_CHECKER = {
    **dict.fromkeys(
        ("wcmp", "ncmp", "hcmp"), BuiltinChecker(CheckerMethod.KATTIS, case_sensitive=True)
    ),
    **dict.fromkeys(("yesno", "nyesno"), BuiltinChecker(CheckerMethod.KATTIS)),
    **{
        f"rcmp{digits}": BuiltinChecker(
            CheckerMethod.KATTIS,
            float_absolute_tolerance=tolerance,
            float_relative_tolerance=tolerance,
        )
        for digits, tolerance in ((4, 1e-4), (6, 1e-6), (9, 1e-9))
    },
}
SOLUTION_PATH_PATTERN = re.compile(r"(testdata/)?(std|solution)\.\w+|std/[^/]+", re.IGNORECASE)
STATEMENT_PATH_PATTERN = re.compile(r"problem(?:_(\w+))?\.md")
EXAMPLE_FENCE_PATTERN = re.compile(r"^```(input|output)(\d+)[ ]*$", re.MULTILINE)
# `score(` or `status(` inside a string literal.
DIRECTIVE_PATTERN = re.compile(rb"""["'][^"'\n]{0,100}\b(?:score|status)\(""")
ATTACHMENT_LINK_PATTERN = re.compile(r"@?\[([^][\n]*+)\]\(file://([^()\s]++)\)")


class HydroManifest(ManifestModel):
    """`problem.yaml` of an export."""

    title: ShortText = ""
    tag: OneOrMore[ShortText] = ()


def read_hydro_export(context: ReaderContext, manifest_name: str) -> ParsedPackage:
    manifest = parse_yaml_file(HydroManifest, context, manifest_name)
    if not (data_files := context.get_files_under("testdata/")):
        message = _("There is no data/ (Kattis) or testdata/ (Hydro) directory next to this file.")
        raise context.build_error(manifest_name, "", message)
    config_name = next(
        (name for name in data_files if re.fullmatch(r"(?i)config\.ya?ml", name)), "config.yaml"
    )
    statement = _read_statement(context)
    metadata = ProblemMetadata(manifest.title, statement.text, statement.images, manifest.tag)
    return _read_problem(context, "testdata/", config_name, metadata)


def read_hydro_test_data(context: ReaderContext, config_name: str) -> ParsedPackage:
    return _read_problem(context, "", config_name, ProblemMetadata())


def _read_problem(
    context: ReaderContext, data_directory: str, config_name: str, metadata: ProblemMetadata
) -> ParsedPackage:
    config_path = data_directory + config_name
    config = read_config(context, config_path)
    groups, time_limit_ms, memory_limit_mb = read_subtasks(
        config, context, data_directory, config_path
    )
    plan = build_plan(groups, context, config_path)
    if config.type == "interactive":
        if config.interactor is None:
            raise context.build_error(config_path, "interactor", _("This field is required."))
        interactor = _read_program(config.interactor, "testlib", context, data_directory)
        plan = replace(plan, interactor=interactor)
    else:
        plan = replace(plan, checker=_read_checker(config, context, data_directory, config_path))
        if stem := config.filename:
            plan = replace(plan, input_file=f"{stem}.in", output_file=f"{stem}.out")
    if validator := config.validator:
        path = data_directory + validator.file
        if language := context.detect_language_or_warn(path, validator.declared_language):
            plan = replace(plan, validators=(JuryProgram((path,), language),))
    plan = replace(plan, solutions=tuple(_find_solutions(context, plan.get_source_names())))
    metadata = replace(metadata, time_limit_ms=time_limit_ms, memory_limit_mb=memory_limit_mb)
    return context.build_package(plan, metadata)


def _read_checker(
    config: HydroConfig, context: ReaderContext, data_directory: str, config_path: str
) -> Checker:
    checker_type, source = config.checker_type, config.checker
    if checker_type in METHOD_BY_CHECKER_TYPE:
        if source:
            message = _(
                "%(file)s is not used, because checker_type is %(type)s.",
                file=source.file,
                type=checker_type,
            )
            context.add_warning(config_path, message)
        return BuiltinChecker(METHOD_BY_CHECKER_TYPE[checker_type])
    if source is None:
        raise context.build_error(config_path, "checker", _("This field is required."))
    if checker_type == "testlib" and source.file in BUILTIN_BY_TESTLIB_CHECKER:
        return BUILTIN_BY_TESTLIB_CHECKER[source.file]
    return _read_program(source, checker_type, context, data_directory)


def _read_program(
    source: ProgramSource, program_type: str, context: ReaderContext, data_directory: str
) -> JuryProgram:
    path = data_directory + source.file
    convention = CallingConvention(program_type)
    program = context.require_program(path, convention, source.declared_language)
    if convention != CallingConvention.TESTLIB:
        return program
    # Directives are enabled only if the source uses them. Otherwise a submission could set its
    # own score through a checker message that starts by quoting the output.
    if DIRECTIVE_PATTERN.search(context.read_source(path)):
        program = replace(program, convention=CallingConvention.HYDRO)
    return replace(program, scale=PointsScale.FRACTION_OR_PERCENT)


def _find_solutions(context: ReaderContext, jury_paths: set[str]) -> Iterator[ReferenceSolution]:
    """Yield the files whose names suggest a reference solution.

    Solutions run only in verification, so a wrong guess affects no student.
    """
    for path in sorted(set(filter(SOLUTION_PATH_PATTERN.fullmatch, context.files)) - jury_paths):
        if detect_language(path) and (language := context.detect_language_or_warn(path)):
            yield ReferenceSolution(path, language)


def _read_statement(context: ReaderContext) -> StatementBuilder:
    matches = filter(None, map(STATEMENT_PATH_PATTERN.fullmatch, context.files))
    path_by_language = {match[1] or "": match[0] for match in matches}
    path = path_by_language.get(choose_statement_language(path_by_language, context), "")
    attachments = context.get_files_under("additional_file/")
    statement = StatementBuilder(
        context, path, {f"file://{name}": file for name, file in attachments.items()}
    )
    text = read_text(context.files[path]) if path else ""
    text = re.sub(r"(file://[^():\s?\"']++)\?[\w=&]*", r"\1", text)  # drops query strings
    text = EXAMPLE_FENCE_PATTERN.sub(
        lambda fence: f"**{fence[1].title()} {fence[2]}**\n\n```", text
    )
    linked_names: list[str] = []

    def remove_link(link: re.Match[str]) -> str:
        if text[link.start() - 1 : link.start()] == "!":  # an image
            return link[0]
        linked_names.append(link[2])
        return link[1]

    statement.add_markdown("", ATTACHMENT_LINK_PATTERN.sub(remove_link, text))
    if linked_names:
        message = _(
            "Attachments are not imported, so these links were removed: %(names)s.",
            names=format_names(linked_names),
        )
        statement.add_warning(message)
    return statement
