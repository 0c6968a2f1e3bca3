import json
import re

import pytest

from problems.packages.plan import PointsScale
from tests.factories.external_packages import (
    get_error_text,
    get_warning_text,
    load_format_example,
    parse_problem,
    remove_files,
    replace_in_file,
    summarize_subtasks,
)

FILES = load_format_example("polygon")
SECTIONS_DIRECTORY = "statement-sections/english/"


def edit_manifest(old, new, files=FILES):
    return replace_in_file(files, "problem.xml", old, new)


def test_parse_reads_groups_metadata_and_solutions():
    package = parse_problem(FILES)
    assert summarize_subtasks(package) == [(0, "sum", ()), (40, "min", ()), (60, "sum", (2,))]
    assert (package.metadata.time_limit_ms, package.metadata.memory_limit_mb) == (300, 256)
    assert package.metadata.sample_numbers == (1,)
    assert package.metadata.tags == ("math", "constructive algorithms")
    assert package.plan.solutions[0].file == "solutions/halves.py"
    assert list(package.metadata.images.values()) == [FILES[SECTIONS_DIRECTORY + "planks.png"]]


def test_parse_builds_one_subtask_without_points():
    manifest = re.sub(rb' points="[\d.]+"', b"", FILES["problem.xml"])
    package = parse_problem(FILES | {"problem.xml": manifest})
    assert summarize_subtasks(package) == [(100, "min", ())]
    assert package.plan.cases[3].validator_arguments == ("--group", "2")


def test_parse_reorders_groups_and_samples_by_dependency():
    old = 'name="0" points-policy="each-test"/>'
    new = 'name="0"><dependencies><dependency group="2"/></dependencies></group>'
    package = parse_problem(edit_manifest(old, new))
    assert [subtask.name for subtask in package.plan.subtasks] == ["1", "2", "0"]
    assert [package.plan.cases[number - 1].input for number in package.metadata.sample_numbers] == [
        "tests/01"
    ]


def test_parse_adds_testlib_to_programs_that_include_it():
    plan = parse_problem(FILES | {"files/testlib.h": "// theirs"}).plan
    assert plan.checker.files == ("files/check.cpp", "files/testlib.h")
    assert plan.validators[0].files == ("files/validate.py",)


def test_parse_passes_group_to_checker_that_uses_it():
    plan = parse_problem(
        replace_in_file(FILES, "files/check.cpp", "quitf(_ok", "checker.group(); quitf(_ok")
    ).plan
    assert plan.cases[4].checker.arguments == ("--testset", "tests", "--group", "2")


def test_parse_reads_file_io_and_percent_scale():
    new = 'input-file="a.in" output-file="stdout" treat-points-from-checker-as-percent="true"'
    plan = parse_problem(edit_manifest('input-file="" output-file=""', new)).plan
    assert (plan.input_file, plan.output_file, plan.checker.scale) == (
        "a.in",
        "",
        PointsScale.PERCENT,
    )


def test_parse_hides_samples_when_interactive():
    interactor = '<interactor><source path="files/check.cpp" type="cpp.g++17"/></interactor>'
    package = parse_problem(edit_manifest("<validators>", f"{interactor}<validators>"))
    assert package.plan.interactor
    assert package.metadata.sample_numbers == ()
    assert "5 5" in package.metadata.statement


def test_parse_hides_sample_that_differs_from_example():
    metadata = parse_problem(FILES | {"tests/01.a": "the jury's notes\n"}).metadata
    assert metadata.sample_numbers == ()
    assert "5 5" in metadata.statement
    assert "jury" not in metadata.statement


def test_parse_reads_statement_from_properties_file():
    properties = {"legend": "Пилите $n$.", "notes": None, "sampleTests": [{"input": "7\r\n"}]}
    name = "statements/russian/problem-properties.json"
    metadata = parse_problem(
        remove_files(FILES, SECTIONS_DIRECTORY) | {name: json.dumps(properties)}
    ).metadata
    assert metadata.statement == "Пилите $n$.\n\n## Example 1\n\n**Input**\n\n```\n7\n```\n"


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        (edit_manifest("c.gcc", "pascal.fpc"), "cut_one.c: Skipped"),
        (edit_manifest('tag="accepted"', 'tag="failed"'), "is not a verdict"),
        (edit_manifest("</judging>", '<testset name="pretests"/></judging>'), "not pretests"),
        (remove_files(FILES, SECTIONS_DIRECTORY), "no statement"),
        (FILES | {"statement-sections/russian/legend.tex": "x"}, "skipped: russian"),
    ],
)
def test_parse_warns_of_skipped_content(files, warning):
    assert warning in get_warning_text(files)


GRADER_XML = (
    '<files><resources><file path="files/grader.cpp">'
    '<assets><asset name="solution"/></assets></file></resources></files><tags>'
)


@pytest.mark.parametrize(
    ("files", "expected_text"),
    [
        (remove_files(FILES, "tests/03"), '"standard" package'),
        (edit_manifest('run-count="1"', 'run-count="2"'), "Multi-pass"),
        (edit_manifest("cpp.g++17", "pascal.dpr"), "files/check.cpp: The language pascal.dpr"),
        (edit_manifest("<tags>", GRADER_XML), "files/grader.cpp: Polygon graders"),
        (edit_manifest('dependency group="1"', 'dependency group="2"'), "circular dependencies"),
        (edit_manifest('dependency group="1"', 'dependency group="9"'), "depends on group 9"),
        (
            edit_manifest("<test-count>5", "<test-count>4"),
            "is 4, but the number of listed tests is 5",
        ),
        (edit_manifest("<time-limit>300", "<time-limit>nan"), "testset.time-limit"),
        (edit_manifest("%02d.a", "%999999999d"), "answer-path-pattern"),
        (edit_manifest('input-file=""', 'input-file="../x"'), "input-file"),
        (edit_manifest('name="2"', 'name="1"'), "already has the name 1"),
        (edit_manifest("</assets>", ""), "Invalid XML"),
    ],
)
def test_parse_rejects_invalid_package(files, expected_text):
    assert expected_text in get_error_text(files)
