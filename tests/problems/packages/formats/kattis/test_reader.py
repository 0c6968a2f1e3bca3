import pytest

from problems.packages.parsed_package import TimeLimitCalibration
from problems.packages.plan import BuiltinChecker, CheckerMethod
from tests.factories.external_packages import (
    get_error_text,
    get_warning_text,
    load_format_example,
    parse_problem,
    remove_files,
    replace_in_file,
    summarize_subtasks,
)

LEGACY, VERSION_2025 = load_format_example("kattis-legacy"), load_format_example("kattis-2025")
PASS_FAIL = replace_in_file(LEGACY, "problem.yaml", "type: scoring\n", "")
CUSTOM_VALIDATION = PASS_FAIL | {"problem.yaml": "validation: custom\nvalidator_flags: a b"}
NON_INTERACTIVE = remove_files(VERSION_2025, "data/sample/1.interaction") | {
    "problem.yaml": "problem_format_version: 2025-09"
}
GROUP1_SETTINGS = "data/secret/group1/testdata.yaml"
TALL_SETTINGS = "data/secret/2-tall/test_group.yaml"


def test_parse_builds_one_subtask_with_samples_first_for_pass_fail():
    package = parse_problem(PASS_FAIL)
    assert summarize_subtasks(package) == [(100, "min", ())]
    assert package.plan.cases[0].input == "data/sample/1.in"
    assert package.metadata.sample_numbers == (1,)


def test_parse_merges_group_and_problem_validator_flags():
    plan = parse_problem(
        PASS_FAIL | {GROUP1_SETTINGS: "output_validator_flags: case_sensitive"}
    ).plan
    tolerances = {"float_absolute_tolerance": 1e-6, "float_relative_tolerance": 1e-6}
    assert plan.checker == BuiltinChecker(CheckerMethod.KATTIS, **tolerances)
    group_checker = BuiltinChecker(CheckerMethod.KATTIS, case_sensitive=True, **tolerances)
    assert [case.checker for case in plan.cases] == [None, group_checker, group_checker, None]


def test_parse_keeps_sources_and_headers_of_validator_directory():
    sources = {"a.cpp": '#include "validate.h"', "main.cpp": "", "validate.h": "", "README": ""}
    files = CUSTOM_VALIDATION | {
        f"output_validators/v/{name}": text for name, text in sources.items()
    }
    checker = parse_problem(files).plan.checker
    assert [name.rpartition("/")[2] for name in checker.files] == [
        "main.cpp",
        "a.cpp",
        "validate.h",
    ]
    assert (checker.convention, checker.arguments) == ("kattis", ("a", "b"))


@pytest.mark.parametrize(
    ("files", "time_limit_ms", "calibration"),
    [
        (LEGACY, 300, None),
        (remove_files(LEGACY, ".timelimit"), None, TimeLimitCalibration(5, 1000)),
        (remove_files(LEGACY, ".t") | {"domjudge-problem.ini": "timelimit = '2.5'"}, 2500, None),
        (
            replace_in_file(VERSION_2025, "problem.yaml", "time_limit", "time_resolution"),
            None,
            TimeLimitCalibration(2, 500),
        ),
    ],
)
def test_parse_reads_time_limit_or_calibration(files, time_limit_ms, calibration):
    metadata = parse_problem(files).metadata
    assert (metadata.time_limit_ms, metadata.calibration) == (time_limit_ms, calibration)


def test_parse_reads_title_from_statement_without_name():
    files = replace_in_file(
        LEGACY, "problem_statement/problem.en.tex", "Rain Gauge", r"R\'egen \& Co"
    )
    assert (
        parse_problem(replace_in_file(files, "problem.yaml", "name: Rain Gauge", "")).metadata.title
        == "Régen & Co"
    )


def test_parse_reads_groups_of_version_2025():
    package = parse_problem(VERSION_2025)
    assert summarize_subtasks(package) == [(0, "min", ()), (25, "min", ()), (75, "sum", (2,))]


def test_parse_substitutes_constants():
    assert b'int("10")' in parse_problem(VERSION_2025).files["output_validator/lift.py"]


def test_parse_allows_dependency_on_transcript_only_samples():
    files = remove_files(VERSION_2025, "data/sample/1.ans") | {
        TALL_SETTINGS: "max_score: 75\nrequire_pass: sample"
    }
    del files["data/sample/1.in"]
    assert summarize_subtasks(parse_problem(files)) == [(25, "min", ()), (75, "min", ())]


@pytest.mark.parametrize(
    ("files", "expected_text"),
    [
        (VERSION_2025, "Judge:   up\nProgram: 6"),
        (remove_files(VERSION_2025, "data/sample/1.interaction"), "Interaction"),
        (NON_INTERACTIVE | {"data/sample/1.out": "sixth"}, "sixth"),
        (NON_INTERACTIVE | {"data/sample/1.ans.statement": "sixth"}, "8 6"),
    ],
)
def test_parse_hides_sample_answer_when_overridden_or_interactive(files, expected_text):
    metadata = parse_problem(files | {"data/sample/1.ans": "SECRET"}).metadata
    assert metadata.sample_numbers == ()
    assert expected_text in metadata.statement
    assert "SECRET" not in metadata.statement


def test_parse_reads_expected_results_of_submissions():
    rules = (
        "'{accepted,other}/m*': {model_solution: true}\n"
        "other: {permitted: [AC, TLE, WA], required: TLE, score: [0, 25]}\n"
    )
    extra_files = {
        "submissions.yaml": rules,
        "accepted/z.py": "# @EXPECTED_RESULTS@: CORRECT, TIMELIMIT\n",
        "accepted/main.c": "",
        "other/slow/slow.py": "",
    }
    files = VERSION_2025 | {f"submissions/{name}": text for name, text in extra_files.items()}
    solutions = {
        solution.file.rpartition("/")[2]: solution
        for solution in parse_problem(files).plan.solutions
    }
    assert list(solutions)[:2] == ["main.c", "halve.py"]
    assert solutions["z.py"].expected == ("AC", "TLE")
    slow = solutions["slow.py"]
    assert (slow.expected, slow.allowed, slow.score) == (("TLE",), ("WA",), (0, 25))


@pytest.mark.parametrize(
    ("extra_files", "warning"),
    [
        (["input_validators/format.ctd"], "format.ctd: Skipped"),
        (["submissions/accepted/A.kt"], "its language is not supported"),
        (["submissions/accepted/two/a.c", "submissions/accepted/two/b.c"], "must be a single file"),
        (["attachments/tool.py"], "attachments: Attachments are not imported"),
    ],
)
def test_parse_warns_of_skipped_files(extra_files, warning):
    assert warning in get_warning_text(LEGACY | dict.fromkeys(extra_files, ""))


def test_parse_warns_of_unknown_keys():
    files = replace_in_file(PASS_FAIL, "problem.yaml", "validator_flags", "validator_flag") | {
        GROUP1_SETTINGS: "a: 1"
    }
    assert (
        get_warning_text(files)
        == f"problem.yaml: Ignored validator_flag.\n{GROUP1_SETTINGS}: Ignored a."
    )


@pytest.mark.parametrize(
    ("files", "expected_text"),
    [
        (
            replace_in_file(VERSION_2025, "problem.yaml", "scoring,", "multi-pass,"),
            '"multi-pass" are not supported',
        ),
        (
            replace_in_file(VERSION_2025, "problem.yaml", "scoring,", "submit-answer,"),
            '"submit-answer" are not supported',
        ),
        (
            replace_in_file(VERSION_2025, "problem.yaml", "2025-09", "2031-01"),
            "problem_format_version",
        ),
        (VERSION_2025 | {TALL_SETTINGS: "#" * 5_000_000}, "4 MiB of YAML"),
        (
            VERSION_2025 | {"submissions/submissions.yaml": f"'{'a' * 200}{{{',' * 200}}}': a"},
            "patterns expand to more than",
        ),
        (VERSION_2025 | {"output_validator/build": ""}, "build or run scripts"),
        (VERSION_2025 | {"include/cpp/main.cpp": ""}, "include: Adding code"),
        (VERSION_2025 | {"data/secret/2-tall/1.files/a": ""}, "working directory"),
        (VERSION_2025 | {"data/secret/2-tall/1.yaml": "args: [x]"}, "arguments for submissions"),
        (VERSION_2025 | {TALL_SETTINGS: "max_score: unbounded"}, "2-tall: max_score"),
        (VERSION_2025 | {TALL_SETTINGS: "max_score: 80"}, "add up to 105"),
        (
            VERSION_2025 | {TALL_SETTINGS: "max_score: 75\noutput_validator_args: [x]"},
            "Interactor arguments that differ",
        ),
        (VERSION_2025 | {TALL_SETTINGS: "scoring: {score: 75}"}, "older format version"),
        (
            VERSION_2025 | {"data/secret/test_group.yaml": "score_aggregation: min"},
            "The minimum of",
        ),
        (remove_files(VERSION_2025, "output_validator/"), "the package has none"),
        (CUSTOM_VALIDATION | {"output_validators/check.pas": ""}, "check.pas: The file's language"),
        (CUSTOM_VALIDATION | {"output_validators/v.py": "#!/usr/bin/env python2"}, "Python 2"),
        (
            CUSTOM_VALIDATION | {"output_validators/a.py": "", "output_validators/b.py": ""},
            "Multiple output validators",
        ),
        (LEGACY | {"output_validators/a.py": ""}, "is not custom"),
        (LEGACY | {GROUP1_SETTINGS: "grading: custom"}, "Custom graders"),
        (LEGACY | {GROUP1_SETTINGS: "reject_score: -1"}, "reject_score"),
        (
            LEGACY | {GROUP1_SETTINGS: "output_validator_flags: float_tolerance"},
            "invalid for the default output validator",
        ),
        (LEGACY | {GROUP1_SETTINGS: "on_reject: break"}, "up to the first failure"),
        (
            remove_files(LEGACY, "data/secret/group1/2.ans"),
            "missing from the upload: data/secret/group1/2.ans",
        ),
        (remove_files(LEGACY, "data/secret/"), "has no tests"),
    ],
)
def test_parse_rejects_invalid_package(files, expected_text):
    assert expected_text in get_error_text(files)
