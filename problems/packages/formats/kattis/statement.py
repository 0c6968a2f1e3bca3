"""Reads a Kattis package's title, statement, samples and tags."""

import re
from collections.abc import Iterator

from common.i18n import gettext as _
from problems.packages.files import PackageFiles, read_text
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import get_case_numbers
from problems.packages.formats.kattis.manifest import KattisManifest, read_domjudge_ini
from problems.packages.formats.markup.latex import convert_latex, to_plain_text
from problems.packages.formats.markup.statement import (
    StatementBuilder,
    choose_statement_language,
    read_example_text,
)
from problems.packages.parsed_package import ProblemMetadata
from problems.packages.plan import TestPlan

STATEMENT_PATH_PATTERN = re.compile(r"((?:problem_)?statement/)problem(?:\.([\w-]+))?\.(?:tex|md)")
TITLE_PATTERN = re.compile(r"^[ \t]*\\problemname\{(.{1,300})\}", re.MULTILINE)
SAMPLE_PLACEHOLDER_PATTERN = re.compile(r"\{\{(nextsample|remainingsamples)\}\}")
# Such a file is displayed instead of the sample's input or answer, which must then stay hidden.
DISPLAY_OVERRIDE_PATTERN = re.compile(r"(.+?)\.(interaction|in\.statement|ans\.statement|out)")
LABEL_BY_TRANSCRIPT_PREFIX = {"<": "Judge:   ", ">": "Program: "}


def read_metadata(
    manifest: KattisManifest, plan: TestPlan, context: ReaderContext
) -> ProblemMetadata:
    matches = filter(None, map(STATEMENT_PATH_PATTERN.fullmatch, context.files))
    match_by_language = {match[2] or "": match for match in matches}
    language = choose_statement_language(match_by_language, context)
    match = match_by_language.get(language)
    path, directory = match.group(0, 1) if match else ("", "statement/")
    statement = StatementBuilder(context, path, context.get_files_under(directory))
    source = read_text(context.files[path]) if path else ""
    if not path:
        message = _("There is no statement in LaTeX or Markdown. PDF statements are not imported.")
        context.add_warning("", message)
    elif path.endswith(".md"):
        statement.add_markdown("", SAMPLE_PLACEHOLDER_PATTERN.sub("", source))
    else:
        statement.add_section("", convert_latex(source, statement))

    sample_files = context.get_files_under("data/sample/")
    if manifest.is_interactive or any(map(DISPLAY_OVERRIDE_PATTERN.fullmatch, sample_files)):
        statement.add_examples(_iter_examples(sample_files, is_interactive=manifest.is_interactive))
        sample_numbers: tuple[int, ...] = ()
    else:
        sample_numbers = get_case_numbers((f"data/sample/{name}" for name in sample_files), plan)
    keywords = manifest.keywords
    return ProblemMetadata(
        title=_get_title(manifest, language, source) or read_domjudge_ini(context).get("name", ""),
        statement=statement.text,
        images=statement.images,
        tags=tuple(keywords.replace(",", " ").split()) if isinstance(keywords, str) else keywords,
        sample_numbers=sample_numbers,
    )


def _get_title(manifest: KattisManifest, language: str, statement_source: str) -> str:
    titles = manifest.name if isinstance(manifest.name, dict) else {"en": manifest.name}
    if title := titles.get(language or "en") or next(iter(titles.values()), ""):
        return title
    return to_plain_text(match[1]) if (match := TITLE_PATTERN.search(statement_source)) else ""


def _iter_examples(files: PackageFiles, *, is_interactive: bool) -> Iterator[dict[str, str]]:
    stems = {match[1] for match in map(DISPLAY_OVERRIDE_PATTERN.fullmatch, files) if match}
    stems.update(name.removesuffix(".in") for name in files if name.endswith(".in"))
    input_suffixes, output_suffixes = ["in.statement"], ["ans.statement", "out"]
    if not is_interactive:
        input_suffixes.append("in")
        output_suffixes.append("ans")

    def read_first_existing(stem: str, suffixes: list[str]) -> str:
        candidates = (files.get(f"{stem}.{suffix}") for suffix in suffixes)
        return read_example_text(next(filter(None, candidates), None))

    for stem in sorted(stems):
        if transcript := read_first_existing(stem, ["interaction"]):
            yield {"Interaction": _format_transcript(transcript)}
        else:
            yield {
                "Input": read_first_existing(stem, input_suffixes),
                "Output": read_first_existing(stem, output_suffixes),
            }


def _format_transcript(transcript: str) -> str:
    return re.sub(r"(?m)^([<>]) ?", lambda match: LABEL_BY_TRANSCRIPT_PREFIX[match[1]], transcript)
