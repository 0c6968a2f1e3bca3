"""The arguments and files that Themis, Lemon and DMOJ checkers receive."""

import pytest

from tests.factories.checkers import (
    ECHO_SOLUTION,
    build_checker_package,
    build_hydro_package,
    list_verdicts_and_shares,
)
from tests.support.sandbox_markers import only_bubblewrap


@only_bubblewrap
@pytest.mark.parametrize("stem", ["fEnCe", "Task"])
def test_themis_checker_opens_files_in_any_letter_case(judge_package, stem):
    source = f"""
test, work = input(), input()
paths = test + "{stem}" + ".InP", test + "{stem}.oUt", work + "{stem}.oUt"
print(int([open(path).read().strip() for path in paths] == ["1", "2", "3"]))"""
    manifest = """
checker: {name: bridged, args: {files: check.py, type: themis}}
file_io: {input: TASK.INP, output: TASK.OUT}
testcases: [{in: fence.inp, out: fence.out}]"""
    files = {"init.yml": manifest, "check.py": source, "fence.inp": "1", "fence.out": "2"}
    assert judge_package(files, "open('TASK.OUT', 'w').write('3')").verdict == "AC"


THEMIS_CHECKERS = {
    "check.py": """
import pathlib
test, work = input(), input()
def mix(name): return "".join(c.upper() if i % 2 else c for i, c in enumerate(name))
answer, output = open(test + mix("task.out")), pathlib.Path(work, mix("task.out"))
print(int(answer.read().strip() == output.read_text().strip()))""",
    "check.cpp": """#include <fstream>
#include <iostream>
int main() {
    std::string test, work, name = "task.out";
    std::cin >> test >> work;
    for (int i = 1; i < 8; i += 2) name[i] = toupper(name[i]);
    int answer = 0, output = 1;
    std::ifstream(test + name) >> answer;
    if (freopen((work + name).c_str(), "r", stdin)) scanf("%d", &output);
    std::cout << (answer == output);
}""",
}


@only_bubblewrap
@pytest.mark.parametrize("name", THEMIS_CHECKERS)
def test_themis_checker_opens_files_by_computed_name(judge_package, name):
    manifest = f"checker: {{name: bridged, args: {{files: {name}, type: themis}}}}\n"
    manifest += "testcases: [{in: TASK.INP, out: TASK.OUT}]"
    files = {"init.yml": manifest, name: THEMIS_CHECKERS[name], "TASK.INP": "", "TASK.OUT": "3"}
    assert [judge_package(files, f"print({number})").verdict for number in (3, 4)] == ["AC", "WA"]


@only_bubblewrap
@pytest.mark.parametrize(("test_count", "full_score"), [(2, 50), (3, 33)])
def test_lemon_checker_receives_points_of_case(judge_package, test_count, full_score):
    source = f"import sys\nassert sys.argv[4] == '{full_score}'\n"
    source += f"open(sys.argv[5], 'w').write('{full_score}')"
    files = build_hydro_package("lemon", source, "1" * test_count)
    assert judge_package(files, ECHO_SOLUTION).verdict == "AC"


DMOJ_CHECKER = """
from dmoj.result import CheckerResult
from dmoj.utils.unicode import utf8text
from shares import SHARES

def check(process_output, judge_output, judge_input, point_value, Digits, word, **keywords):
    assert (judge_output, keywords["batch"]) == (b"answer\\n", 0)
    assert (Digits, word) == ([16, 0.5, False], "5")
    mode = utf8text(process_output).strip()
    return mode == "all" or CheckerResult(mode != "none", SHARES[mode] * point_value, mode)
check.run_on_error = True
"""


@pytest.fixture
def dmoj_package():
    files = build_checker_package(
        "{name: check.py, args: {Digits: [0x10, .5, no], word: '5'}}", DMOJ_CHECKER
    )
    return files | {"shares.py": "SHARES = {'half': 0.5, 'none': 0}"}


def test_dmoj_checker_receives_keywords(judge_package, dmoj_package):
    assert list_verdicts_and_shares(judge_package(dmoj_package, ECHO_SOLUTION)) == [
        ("AC", None),
        ("PAC", 0.5),
        ("WA", 0),
    ]


def test_dmoj_checker_scores_failed_run_with_run_on_error(judge_package, dmoj_package):
    result = judge_package(dmoj_package, f"{ECHO_SOLUTION}; 1 / 0")
    assert list_verdicts_and_shares(result) == [("RE", 1), ("RE", 0.5), ("RE", 0)]


def test_dmoj_checker_returns_wrong_answer_for_invalid_utf8(judge_package, dmoj_package):
    assert judge_package(dmoj_package, "import os; os.write(1, b'\\xff')").verdict == "WA"


@only_bubblewrap
def test_dmoj_checker_receives_result_object(judge_package):
    source = """
def check(output, answer, result, **keywords):
    assert result.proc_output == output == b"all\\n"
    assert 50 * 1024 < result.max_memory < 200 * 1024
    assert result.wall_clock_time >= 0.29 and result.execution_time < result.wall_clock_time
    assert (result.result_flag, result.points, result.feedback) == (0, 0, "")
    result.feedback = "checked"
    return True"""
    solution = f"import time; data = b'x' * (50 << 20); time.sleep(0.3); {ECHO_SOLUTION}"
    files = build_checker_package("check.py", source, inputs=["all"])
    [case] = judge_package(files, solution).cases
    assert (case.verdict, case.transcript.message) == ("AC", "checked")


@only_bubblewrap
@pytest.mark.parametrize(
    ("solution", "flag"),
    [("exit(3)", "IR"), ("import os; os.abort()", "RTE"), ("while 1: 0", "TLE")],
)
def test_dmoj_checker_receives_result_flag_of_failed_run(judge_package, solution, flag):
    source = f"""
from dmoj.result import Result
def check(output, answer, result, **keywords): return result.result_flag == Result.{flag}
check.run_on_error = True"""
    files = build_checker_package("check.py", source, inputs=["all"])
    result = judge_package(files, solution, time_limit_ms=300)
    assert result.cases[0].share == 1
