import pytest

from problems.packages.plan import BuiltinChecker, CheckerMethod, PointsScale
from tests.factories.external_packages import (
    get_error_text,
    get_warning_text,
    load_format_example,
    parse_all_problems,
    parse_problem,
    summarize_subtasks,
)

EXPORT = load_format_example("hydro/1")


def build_test_data(config, *stems, **sources):
    tests = {f"{stem}.{suffix}": "" for stem in stems or "1" for suffix in ("in", "out")}
    return {"config.yaml": config, **tests, **{f"{name}.cc": "" for name in sources}}


def test_parse_imports_all_fields_of_export():
    package = parse_problem(EXPORT)
    assert summarize_subtasks(package) == [(30, "min", ()), (70, "min", (1,))]
    assert (package.plan.checker.convention, package.plan.checker.language) == ("syzoj", "python3")
    assert (package.metadata.time_limit_ms, package.metadata.memory_limit_mb) == (300, 128)
    assert [solution.file for solution in package.plan.solutions] == ["solution.py"]
    assert "![塔](image-1)" in package.metadata.statement
    assert "**Input 1**\n\n```\n3\n" in package.metadata.statement


def test_parse_imports_only_displayed_attachments():
    text = '<img src="file://towers.png?type=additional_file"> [tool](file://tool.zip)'
    files = EXPORT | {"problem_zh.md": text, "additional_file/editorial.png": "x"}
    [package], [warning] = parse_all_problems(files)
    assert package.metadata.statement == "![](image-1) tool\n"
    assert list(package.metadata.images.values()) == [EXPORT["additional_file/towers.png"]]
    assert "tool.zip" in warning


def test_parse_discovers_tests_in_numeric_order_with_equal_points():
    package = parse_problem(
        build_test_data("", "a10", "a9") | {"input11.txt": "", "output11.txt": ""}
    )
    assert [case.input for case in package.plan.cases] == ["a9.in", "a10.in", "input11.txt"]
    assert {case.points for case in package.plan.cases} == {100 / 3}
    assert (package.plan.subtasks, package.plan.checker) == (
        (),
        BuiltinChecker(CheckerMethod.HYDRO),
    )
    assert (package.metadata.time_limit_ms, package.metadata.memory_limit_mb) == (1000, 256)


def test_parse_applies_config_to_discovered_subtasks():
    config = "subtasks: [{id: 2, score: 80, type: max, if: [1]}]"
    package = parse_problem(build_test_data(config, "a1-1", "a2-1", "a2-2"))
    assert summarize_subtasks(package) == [(20, "min", ()), (80, "max", (1,))]
    assert [case.subtask for case in package.plan.cases] == [1, 2, 2]


def test_parse_shares_the_remaining_points_with_a_subtask_of_score_0():
    config = "subtasks: [{id: 1, score: 0}, {id: 2, score: 40}, {id: 3}]"
    package = parse_problem(build_test_data(config, "a1-1", "a2-1", "a3-1"))
    assert [subtask.points for subtask in package.plan.subtasks] == [30, 40, 30]


def test_parse_pairs_tests_whose_number_follows_the_extension():
    names = ("config.yaml", "a.in1", "a.ou1", "a.in10", "a.out10", "a.IN2", "a.OU2")
    cases = parse_problem(dict.fromkeys(names, "")).plan.cases
    assert {case.input: case.answer for case in cases} == dict(
        zip(names[1::2], names[2::2], strict=True)
    )


def test_parse_reads_listed_cases_with_scores_and_null_answer():
    config = "cases: [{input: 1.in, output: 1.out, score: 10}, {input: 2.in, output: /dev/null}]"
    cases = parse_problem(build_test_data(config, "1", "2")).plan.cases
    assert [(case.answer, case.points) for case in cases] == [("1.out", 10), ("", 90)]


@pytest.mark.parametrize(
    ("time", "memory", "limits"),
    [("1.5s", "1G", (1500, 1024)), ("200", "64MB", (200, 64)), ("2 S", "65536kb", (2000, 64))],
)
def test_parse_converts_limit_units(time, memory, limits):
    metadata = parse_problem(build_test_data(f"time: {time}\nmemory: {memory}")).metadata
    assert (metadata.time_limit_ms, metadata.memory_limit_mb) == limits


def test_parse_reads_testlib_programs():
    config = "type: interactive\ninteractor: talk.cc\nvalidator: {file: val.cc, lang: auto}"
    plan = parse_problem(build_test_data(config, talk="", val="") | {"std.cpp": ""}).plan
    assert (plan.interactor.files, plan.interactor.scale) == (
        ("talk.cc",),
        PointsScale.FRACTION_OR_PERCENT,
    )
    assert (plan.validators[0].files, plan.solutions[0].file) == (("val.cc",), "std.cpp")


def test_parse_maps_standard_testlib_checker_to_builtin():
    standard_checker = parse_problem(
        build_test_data("checker_type: testlib\nchecker: rcmp4")
    ).plan.checker
    assert standard_checker.float_relative_tolerance == 1e-4


def test_parse_warns_of_unused_checker():
    assert "chk.cc is not used" in get_warning_text(
        build_test_data("checker: chk.cc\nchecker_type: Default", chk="")
    )


def test_parse_warns_of_unknown_key():
    assert "Ignored time_limit_rate" in get_warning_text(
        build_test_data("time: 1s\ntime_limit_rate: {py: 2}")
    )


@pytest.mark.parametrize(
    ("config", "expected_text"),
    [
        ("type: communication", "Communication problems"),
        ("type: remote_judge", "another site"),
        ("type: submit_answer", "answer-submission"),
        ("multi_pass: 2", "Multi-pass"),
        ("user_extra_files: [compile.sh]", "user_extra_files"),
        ("judge_extra_files: [words.txt]", "words.txt"),
        ("checker_type: testlib", "checker: This field is required"),
        ("checker_type: testlib\nchecker: lost.cc", "lost.cc: The package refers to"),
        ("checker: chk.cc", "checker_type: This field is required"),
        ("checker_type: other", "checker_type"),
        ("time: fast", 'time: "fast" is invalid. Use a positive amount such as 1s or 500ms.'),
        ("cases: [{input: 1.in, time: 2s}, {input: 1.in}]", "time: Per-test limits"),
        ("subtasks: [{cases: [{input: 1.in}]}, {score: 5}]", "points but no tests: 2"),
        ("subtasks: [{id: 2, cases: [{input: 1.in}]}, {}]", "the same id"),
        (
            "subtasks: [{cases: [{output: 1.out}]}]",
            "subtasks[1].cases[1].input: This field is required",
        ),
    ],
)
def test_parse_rejects_invalid_config(config, expected_text):
    assert expected_text in get_error_text(build_test_data(config))
