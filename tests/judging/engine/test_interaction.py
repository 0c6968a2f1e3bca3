"""Interactive problems: which process a failure is attributed to."""

import pytest

from judging.engine.task import JuryProgramError
from tests.support.sandbox_markers import only_bubblewrap

# It never flushes, like many interactors written for DMOJ.
SUM_INTERACTOR = """import sys
print(open(sys.argv[1]).read().strip())
sys.exit(input() != open(sys.argv[2]).read().strip())"""
CORRECT_SOLUTION = "print(sum(map(int, input().split())), flush=True)\n"
WRONG_SOLUTION = "print(0, flush=True)\n"
INFINITE_LOOP = "while True: pass"


def build_package(
    interactor=SUM_INTERACTOR, name="interactor.py", convention="default", extra_manifest=""
):
    manifest = f"interactive: {{files: {name}, type: {convention}}}\n{extra_manifest}"
    return {"init.yml": manifest, name: interactor, "1.in": "1 2", "1.out": "3"}


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        (CORRECT_SOLUTION, "AC"),
        (CORRECT_SOLUTION + "print('x' * 1_000_000)", "AC"),
        ("print(sum(map(int, open('/dev/stdin').readline().split())))", "AC"),
        (WRONG_SOLUTION, "WA"),
        ("", "WA"),
        (WRONG_SOLUTION + "1 / 0", "WA"),
        (WRONG_SOLUTION + "input(); input()", "WA"),
        (WRONG_SOLUTION + INFINITE_LOOP, "WA"),
        ("while True: print(0, flush=True)", "WA"),
        ("1 / 0", "RE"),
        (INFINITE_LOOP, "TLE"),
        ("data = bytearray(b'x') * 10**9", "MLE"),
        (CORRECT_SOLUTION + "1 / 0", "RE"),
        (CORRECT_SOLUTION + INFINITE_LOOP, "TLE"),
    ],
)
def test_interaction_takes_verdict_from_first_failure(judge_package, solution, verdict):
    time_limit_ms = 150 if INFINITE_LOOP in solution else 2000  # filling memory takes time too
    assert judge_package(build_package(), solution, time_limit_ms=time_limit_ms).verdict == verdict


@only_bubblewrap
def test_interaction_returns_time_limit_exceeded_on_deadlock(judge_package):
    [case] = judge_package(build_package(), "input(); input()", time_limit_ms=100).cases
    assert (case.verdict, case.note) == (
        "TLE",
        "The program was idle: it spent its time waiting, not computing.",
    )


@pytest.mark.parametrize("solution", [CORRECT_SOLUTION, "1 / 0"])
@pytest.mark.parametrize("interactor", ["import os; os.abort()", "import sys; sys.exit(9)"])
def test_interaction_raises_jury_program_error_when_interactor_fails(
    judge_package, interactor, solution
):
    with pytest.raises(JuryProgramError, match=r"interactor\.py"):
        judge_package(build_package(interactor), solution)


VERBOSE_INTERACTOR = """#include <stdio.h>
int main(void) {
    int sum;
    puts("1 2");
    if (scanf("%d", &sum) != 1) return 43;
    for (int line = 0; line < 20000; line++) puts("nobody is listening any more");
    return sum == 3 ? 42 : 43;
}"""


def test_interaction_accepts_when_interactor_writes_after_solution_exits(judge_package):
    files = build_package(VERBOSE_INTERACTOR, "interactor.c", "kattis")
    assert judge_package(files, CORRECT_SOLUTION).verdict == "AC"


def test_interaction_excludes_interactor_cpu_time(judge_package):
    slow_interactor = "import time\nwhile time.process_time() < 0.3: pass\n" + SUM_INTERACTOR
    files = build_package(slow_interactor)
    [case] = judge_package(files, CORRECT_SOLUTION, time_limit_ms=100).cases
    assert case.verdict == "AC"


LOGGING_INTERACTOR = """#include "testlib.h"
int main(int argc, char *argv[]) {
    registerInteraction(argc, argv);
    std::cout << inf.readLine() << std::endl;
    tout << ouf.readInt() << " of " << ans.readInt();
    quitf(_ok, "over to the checker");
}"""


@only_bubblewrap
def test_interaction_passes_testlib_log_to_checker(judge_package):
    files = build_package(LOGGING_INTERACTOR, "interactor.cpp", "testlib", "checker: log.py")
    files["log.py"] = "def check(log, answer, **others): return log == b'3 of 3'"
    assert [judge_package(files, code).verdict for code in (CORRECT_SOLUTION, WRONG_SOLUTION)] == [
        "AC",
        "WA",
    ]
