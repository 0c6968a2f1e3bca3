"""Reads one problem: an `<item>` of an FPS file."""

import re
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from math import ceil
from pathlib import Path
from xml.etree.ElementTree import Element

from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages import limits
from problems.packages.files import PackageFile, build_size_error
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.markup.html import convert_html, decode_base64_image
from problems.packages.formats.markup.statement import StatementBuilder
from problems.packages.formats.schema import ManifestModel, PositiveNumber, parse_model
from problems.packages.languages import LANGUAGE_BY_EXTENSION, detect_language
from problems.packages.parsed_package import ParsedPackage, ProblemMetadata
from problems.packages.plan import (
    BuiltinChecker,
    CallingConvention,
    Checker,
    ReferenceSolution,
    TestCase,
    TestPlan,
)

EXTENSION_BY_TEST_TAG = {"test_input": "in", "test_output": "out"}
EXTENSION_BY_LANGUAGE = {
    language: extension for extension, language in reversed(LANGUAGE_BY_EXTENSION.items())
}
CONVENTION_BY_CHECKER_TAG = {"spj": CallingConvention.HUSTOJ, "tpj": CallingConvention.TESTLIB}
ERROR_BY_UNSUPPORTED_TAG = {
    "remote_oj": gettext_noop("Problems that are judged on another site are not supported."),
    **dict.fromkeys(
        ("prepend", "append"), gettext_noop("Adding code to submissions is not supported.")
    ),
    "interactor": gettext_noop("HUSTOJ's interactive problems are not supported."),
}
# Factors that convert to milliseconds and megabytes. The first unit of each tag is its default.
UNIT_FACTORS_BY_TAG: dict[str, dict[str, float]] = {
    "time_limit": {"s": 1000, "ms": 1},
    "memory_limit": {"mb": 1, "kb": 1 / 1024},
}
MARKDOWN_WRAPPER_PATTERN = re.compile(
    r"""\s*(?:\[md\](.*)\[/md\]|<span class=["']md["']>(.*)</span>)\s*""", re.S
)


class ItemLimits(ManifestModel):
    time_limit: PositiveNumber | None = None
    memory_limit: PositiveNumber | None = None


def read_item(
    item: Element, test_paths: Mapping[Element, Path], context: ReaderContext
) -> ParsedPackage:
    """`test_paths` has the file that each test element's text was written to."""
    for tag, message in ERROR_BY_UNSUPPORTED_TAG.items():
        if any(map(_get_text, item.iterfind(tag))):
            raise context.build_error("", tag, _(message))
    if any(map(_get_text, item.iterfind("template"))):
        context.add_warning("template", _("Starter code is not imported."))
    checker = _read_checker(item, context)
    needs_answers = isinstance(checker, BuiltinChecker)
    cases = tuple(_read_cases(item, test_paths, context, needs_answers=needs_answers))
    plan = TestPlan(
        cases or tuple(_create_cases_from_samples(item, context)),
        checker=checker,
        solutions=tuple(_read_solutions(item, context)),
    )
    statement = _read_statement(item, context)
    metadata = ProblemMetadata(
        title=_get_text(item.find("title")),
        statement=statement.text,
        images=statement.images,
        time_limit_ms=_read_limit(item, "time_limit", context),
        memory_limit_mb=_read_limit(item, "memory_limit", context),
    )
    return context.build_package(plan, metadata)


def _get_text(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def _read_limit(item: Element, tag: str, context: ReaderContext) -> int | None:
    if (element := item.find(tag)) is None:
        return None
    amount = getattr(parse_model(ItemLimits, {tag: _get_text(element)}, context, ""), tag)
    factors = UNIT_FACTORS_BY_TAG[tag]
    default_unit, other_unit = factors
    unit = element.get("unit", "").strip().lower() or default_unit
    if unit not in factors:
        message = _(
            'The unit must be %(first)s or %(second)s, not "%(unit)s".',
            first=default_unit,
            second=other_unit,
            unit=unit[:60],
        )
        raise context.build_error("", tag, message)
    return None if amount is None else max(1, ceil(round(amount * factors[unit], 6)))


def _read_cases(
    item: Element,
    test_paths: Mapping[Element, Path],
    context: ReaderContext,
    *,
    needs_answers: bool,
) -> Iterator[TestCase]:
    def add_file(element: Element | None, number: int) -> str:
        if element is None:
            return ""
        name = f"{number:02}.{EXTENSION_BY_TEST_TAG[element.tag]}"
        file = PackageFile.from_path(context.location_prefix + name, test_paths[element])
        if file.size > limits.MAX_FILE_BYTES:
            raise build_size_error(file.name, limits.MAX_FILE_BYTES)
        context.files[name] = file
        return name

    inputs, answers = (item.findall(tag) for tag in EXTENSION_BY_TEST_TAG)
    if len(inputs) != len(answers) and (answers or needs_answers):
        message = _(
            "The numbers of test_input and test_output elements differ: "
            "%(inputs)s and %(answers)s.",
            inputs=len(inputs),
            answers=len(answers),
        )
        raise context.build_error("", "", message)
    for number, pair in enumerate(zip_longest(inputs, answers), 1):
        if len({element.get("name") for element in pair if element is not None} - {None}) > 1:
            message = _("test_input and test_output have different names.")
            raise context.build_error("", f"test {number}", message)
        yield TestCase(add_file(pair[0], number), add_file(pair[1], number))


def _list_samples(item: Element) -> list[tuple[str, str]]:
    inputs, outputs = (
        [element.text or "" for element in item.iterfind(tag)]
        for tag in ("sample_input", "sample_output")
    )
    return [pair for pair in zip_longest(inputs, outputs, fillvalue="") if "".join(pair).strip()]


def _create_cases_from_samples(item: Element, context: ReaderContext) -> Iterator[TestCase]:
    for number, texts in enumerate(_list_samples(item)[: limits.MAX_CASES], 1):
        context.add_warning("", _("The problem has no tests, so its samples are used as tests."))
        names = f"sample{number}.in", f"sample{number}.out"
        for name, text in zip(names, texts, strict=True):
            context.files[name] = context.create_temp_file(name, text.encode())
        yield TestCase(*names)


def _extract_source(element: Element, stem: str, context: ReaderContext) -> tuple[str, str]:
    """Add the element's text to the files. Return its file name and its declared language."""
    declared_language = element.get("language", "C++")[:60]
    name = stem + EXTENSION_BY_LANGUAGE.get(detect_language("", declared_language) or "", ".txt")
    context.files[name] = context.create_temp_file(name, f"{_get_text(element)}\n".encode())
    return name, declared_language


def _read_checker(item: Element, context: ReaderContext) -> Checker:
    for tag, convention in CONVENTION_BY_CHECKER_TAG.items():
        for element in filter(_get_text, item.iterfind(tag)):
            uses_testlib = "registerTestlibCmd" in _get_text(element)
            if uses_testlib and convention == CallingConvention.HUSTOJ:
                message = _(
                    "The checker uses testlib, which expects its arguments in another order. "
                    "Rename the element to tpj."
                )
                raise context.build_error("", tag, message)
            name, declared_language = _extract_source(element, "checker", context)
            return context.require_program(name, convention, declared_language)
    return BuiltinChecker()


def _read_solutions(item: Element, context: ReaderContext) -> Iterator[ReferenceSolution]:
    for number, element in enumerate(filter(_get_text, item.iterfind("solution")), 1):
        name, declared_language = _extract_source(element, f"solutions/{number}", context)
        if language := context.detect_language_or_warn(name, declared_language):
            yield ReferenceSolution(name, language)


def _read_statement(item: Element, context: ReaderContext) -> StatementBuilder:
    images = {
        _get_text(image.find("src")): context.create_temp_file(_("embedded image"), content)
        for image in item.iterfind("img")
        if (content := decode_base64_image(_get_text(image.find("base64"))))
    }
    statement = StatementBuilder(context, "", images)

    def add_section(heading: str, tag: str) -> None:
        source = _get_text(item.find(tag))
        if match := MARKDOWN_WRAPPER_PATTERN.fullmatch(source):
            statement.add_markdown(heading, match[1] or match[2] or "")
        elif source:
            statement.add_section(heading, convert_html(source, statement))

    add_section("", "description")
    add_section("Input", "input")
    add_section("Output", "output")
    # Samples are free text, often with several examples in one, so they are not added as tests.
    statement.add_examples(
        {"Input": input_text, "Output": output_text}
        for input_text, output_text in _list_samples(item)
    )
    add_section("Notes", "hint")
    add_section("Source", "source")
    return statement
