"""Reads a Polygon package's title, statement, samples and tags."""

import re
from xml.etree.ElementTree import Element

from common.bounded_json import load_json
from common.i18n import gettext as _
from problems.packages.files import PackageFiles, read_text
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import get_case_numbers
from problems.packages.formats.markup.latex import convert_latex
from problems.packages.formats.markup.statement import (
    StatementBuilder,
    choose_statement_language,
    read_example_text,
)
from problems.packages.parsed_package import ProblemMetadata
from problems.packages.plan import TestCase, TestPlan

PROPERTIES_NAME = "problem-properties.json"
HEADING_BY_SECTION = {
    "legend": "",
    "input": "Input",
    "output": "Output",
    "interaction": "Interaction",
    "scoring": "Scoring",
    "notes": "Notes",
}
# Either group captures the statement's language.
STATEMENT_PATH_PATTERN = re.compile(
    rf"statement-sections/([^/]+)/legend\.tex|statements/([^/]+)/{PROPERTIES_NAME}"
)

type Example = dict[str, str]


def read_metadata(
    root: Element, plan: TestPlan, samples: list[TestCase], context: ReaderContext
) -> ProblemMetadata:
    matches = filter(None, map(STATEMENT_PATH_PATTERN.fullmatch, context.files))
    languages = {match[1] or match[2] for match in matches}
    language = choose_statement_language(languages, context)
    files = context.get_files_under(f"statements/{language}/")
    files |= context.get_files_under(f"statement-sections/{language}/")
    if not languages:
        context.add_warning("", _("There is no statement in LaTeX, so none was imported."))
    properties = _read_properties(files, context, f"statements/{language}/{PROPERTIES_NAME}")
    examples = _read_examples(files, properties)
    # If the statement displays other text than the sample tests contain, they must stay hidden.
    are_samples_public = not plan.interactor and (
        not examples or _matches_samples(examples, samples, context)
    )

    statement = StatementBuilder(context, f"statements/{language}", files)
    for section, heading in HEADING_BY_SECTION.items():
        if section == "notes" and not are_samples_public:
            statement.add_examples(examples)
        file = files.get(f"{section}.tex")
        source = read_text(file) if file else properties.get(section)
        if isinstance(source, str):
            statement.add_section(heading, convert_latex(source, statement))
    titles = {name.get("language"): name.get("value", "") for name in root.iterfind("names/name")}
    sample_inputs = [case.input for case in samples] if are_samples_public else []
    return ProblemMetadata(
        title=titles.get(language) or titles.get("english") or next(iter(titles.values()), ""),
        statement=statement.text,
        images=statement.images,
        tags=tuple(filter(None, (tag.get("value") for tag in root.iterfind("tags/tag")))),
        sample_numbers=get_case_numbers(sample_inputs, plan),
    )


def _read_properties(files: PackageFiles, context: ReaderContext, path: str) -> dict[str, object]:
    if PROPERTIES_NAME not in files:
        return {}
    try:
        properties = load_json(read_text(files[PROPERTIES_NAME]))
    except (ValueError, RecursionError) as error:
        raise context.build_error(path, "", _("Invalid JSON: %(reason)s.", reason=error)) from error
    return properties if isinstance(properties, dict) else {}


def _read_examples(files: PackageFiles, properties: dict[str, object]) -> list[Example]:
    if names := sorted(name for name in files if re.fullmatch(r"example\.\d+", name)):
        return [
            {
                "Input": read_example_text(files[name]),
                "Output": read_example_text(files.get(f"{name}.a")),
            }
            for name in names
        ]
    sample_tests = properties.get("sampleTests")
    return [
        {label: str(test.get(label.lower()) or "") for label in ("Input", "Output")}
        for test in (sample_tests if isinstance(sample_tests, list) else ())
        if isinstance(test, dict)
    ]


def _matches_samples(
    examples: list[Example], samples: list[TestCase], context: ReaderContext
) -> bool:
    return len(examples) == len(samples) and all(
        example[label].split() == read_example_text(context.files[name]).split()
        for example, case in zip(examples, samples, strict=True)
        for label, name in (("Input", case.input), ("Output", case.answer))
    )
