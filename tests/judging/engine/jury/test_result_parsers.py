"""Each calling convention, with a real checker in a real sandbox."""

import pytest

from judging.engine.scoring import compute_score
from judging.engine.task import JuryProgramError
from tests.factories.checkers import (
    ECHO_SOLUTION,
    build_bridged_package,
    build_hydro_package,
    list_verdicts_and_shares,
)
from tests.support.sandbox_markers import only_bubblewrap

# Each checker verifies the order of its arguments, then gives the result that the input names.
CHECKER_PRELUDE = """
import os, sys
def read_text(path): return open(path).read().strip()
def write_line(stream, message): print(message, file=stream)
def check_files(input_path, output_path, answer_path):
    mode = read_text(input_path)
    if (read_text(output_path), read_text(answer_path)) != (mode, "answer"): sys.exit(99)
    return mode
a = sys.argv
"""
CHECKERS = {
    "testlib": """
mode = check_files(a[1], a[2], a[3])
write_line(sys.stderr, {"half": "points 5 so-so"}.get(mode, mode))
sys.exit({"all": 0, "half": 7, "none": 1}[mode])""",
    "coci": """
mode = check_files(a[1], a[2], a[3])
write_line(sys.stderr, "partial 2/4")
sys.exit({"all": 0, "half": 7, "none": 2}[mode])""",
    "cms": 'print({"all": 1.0, "half": 0.5, "none": 0}[check_files(a[1], a[3], a[2])])',
    "peg": """
mode = check_files(a[3], a[2], a[1])
print("1\\n2" if mode == "half" else "")
sys.exit(mode != "all")""",
    "themis": """
test, work = input(), input()
name = next(name for name in os.listdir(work) if name.endswith(".OUT"))
mode = check_files(test + name.replace(".OUT", ".in"), work + name, test + name)
print("fine", {"all": 1, "half": 0.5, "none": 0}[mode], sep="\\n")""",
    "kattis": """
mode = check_files(a[1], "/dev/stdin", a[2])
if mode == "half": open(a[3] + "score.txt", "w").write("5")
sys.exit(43 if mode == "none" else 42)""",
    "lemon": """
share = {"all": 1, "half": 0.5, "none": 0}[check_files(a[1], a[2], a[3])]
open(a[5], "w").write(str(share * int(a[4])))""",
    "syzoj": """
assert read_text("code") == "print(input())"
print({"all": 100, "half": 50, "none": 0}[check_files("input", "user_out", "answer")])""",
    "default": 'sys.exit(check_files(a[1], a[2], a[3]) != "all")',
    "hustoj": 'sys.exit(5 * (check_files(a[1], a[3], a[2]) != "all"))',
    "qduoj": 'sys.exit(len(a) != 3 or read_text(a[2]) != "all")',
}


@pytest.mark.parametrize("convention", CHECKERS)
def test_checker_returns_expected_shares_for_convention(judge_package, convention):
    files = build_bridged_package(convention, CHECKER_PRELUDE + CHECKERS[convention])
    result = judge_package(files, ECHO_SOLUTION)
    half = ("WA", None) if convention in ("default", "hustoj", "qduoj") else ("PAC", 0.5)
    assert list_verdicts_and_shares(result) == [("AC", None), half, ("WA", None)]


@pytest.mark.parametrize("convention", ["testlib", "kattis", "cms"])
def test_checker_returns_verdict_for_case_worth_0_points(judge_package, convention):
    files = build_bridged_package(
        convention,
        CHECKER_PRELUDE
        + CHECKERS[convention].replace("points 5", "points 0").replace('"5"', '"0"'),
        inputs=["all", "half"],
    )
    listing = "[{in: 0.in, out: 0.out}, {in: 1.in, out: 1.out}, {in: 0.in, out: 0.out, points: 1}]"
    files["init.yml"] = (
        files["init.yml"].replace("points: 10", "points: 0").partition("testcases")[0]
    )
    files["init.yml"] += f"testcases: {listing}"
    verdicts = {"testlib": "AC AC AC", "kattis": "AC AC AC", "cms": "AC PAC AC"}[convention]
    assert " ".join(case.verdict for case in judge_package(files, ECHO_SOLUTION).cases) == verdicts


def test_checker_receives_arguments_in_configured_order(judge_package):
    order = ", args_format_string: '{answer_file} {input_file} {output_file}', arguments: [x y]"
    source = (
        CHECKER_PRELUDE + 'sys.exit(check_files(a[2], a[3], a[1]) != "all" or a[4:] != ["x y"])'
    )
    files = build_bridged_package("default", source, order, inputs=["all"])
    assert judge_package(files, ECHO_SOLUTION).verdict == "AC"


@pytest.mark.parametrize(
    ("convention", "source", "cause"),
    [
        ("default", "import sys; sys.exit(5)", "exit code 5"),
        ("hustoj", "undefined_name", "NameError"),
        ("default", "def (", "does not compile"),
        ("hustoj", "import os; os.abort()", "signal 6"),
        ("default", "while True: pass", "exceeded its time limit"),
        ("kattis", "", "exit code 0"),
        ("cms", "print(1.5)", "not from 0 to 1"),
        ("cms", "print('nan')", "not from 0 to 1"),
        ("cms", "", "gave no score"),
        ("testlib", "import sys; print('points 11', file=sys.stderr); sys.exit(7)", "0 to 10"),
        ("python", "def check(*args, **extra): return int('x')", "ValueError"),
        ("python", "import sys; sys.exit(0)", "before `check` had returned"),
    ],
)
def test_broken_checker_raises_jury_program_error(judge_package, convention, source, cause):
    files = build_bridged_package(convention, source, ", time_limit: 0.3", inputs=["all"])
    with pytest.raises(JuryProgramError, match=cause):
        judge_package(files, ECHO_SOLUTION)


@only_bubblewrap
@pytest.mark.parametrize(
    ("convention", "message"), [("testlib", "points 0"), ("coci", "partial 0/5")]
)
def test_partial_score_of_0_satisfies_subtask_dependency(judge_package, convention, message):
    source = f"import sys\nprint('{message}', file=sys.stderr)\nexit(7 * (input_text == '0'))"
    files = build_bridged_package(
        convention, source.replace("input_text", "open('input').read()[0]"), inputs="01"
    )
    subtasks = """testcases:
- {points: 40, batched: [{in: 0.in, out: 0.out}]}
- {points: 60, dependencies: [1], batched: [{in: 1.in, out: 1.out}]}"""
    files["init.yml"] = files["init.yml"].partition("testcases")[0] + subtasks
    result = judge_package(files, ECHO_SOLUTION)
    assert (list_verdicts_and_shares(result), compute_score(result)) == (
        [("PAC", 0), ("AC", None)],
        6000,
    )


@only_bubblewrap
def test_qduoj_checker_returns_wrong_answer_for_exit_code_255(judge_package):
    files = build_hydro_package("qduoj", "exit(255)", "1")
    assert judge_package(files, ECHO_SOLUTION).verdict == "WA"
