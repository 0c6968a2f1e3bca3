"""Run a hack's steps in the real sandbox, for each kind of problem."""

from pathlib import Path

import pytest

from hacks.services.problem_tests import add_hacks_as_tests
from judging.services.hosts import register_worker
from judging.services.rejudges import apply_rejudge
from judging.services.submissions import create_submission
from tests.factories.contests import create_judged_submission, submit_code
from tests.factories.hacks import (
    HACKABLE_SOLUTION,
    JURY_MANIFEST,
    MODEL_SOLUTION,
    ONE_TEST_MANIFEST,
    get_current_verdict,
    run_rejudge,
)
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.pages import get_html


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"validator.py": "{}['x']"}, "validator.py was killed"),
        ({"model.py": "assert input() == '1 2'"}, "model.py got RE"),
        (
            {
                "init.yml": f"{ONE_TEST_MANIFEST}{JURY_MANIFEST}checker: check.py",
                "check.py": "def check(output, answer, **rest):\n"
                "    return output == answer or {}['x']",
            },
            "check.py",
        ),
        (
            {
                "init.yml": f"{ONE_TEST_MANIFEST}validators: [validator.py]\n"
                "solutions: [model.py, two.py]",
                "model.py": "print(3)",
                "two.py": MODEL_SOLUTION,
            },
            "two.py got WA",
        ),
    ],
)
def test_hack_is_internal_error_when_jury_program_fails(
    create_target, judge_hack, make_client, setter, files, cause
):
    target = create_target(files)
    failed = judge_hack(target)
    assert (failed.outcome, get_current_verdict(target)) == ("fault", "AC")
    assert cause in get_html(make_client(setter), failed.get_absolute_url())
    assert cause not in get_html(make_client(failed.user), failed.get_absolute_url())


OPEN_FILES = "import sys\nsys.stdin, sys.stdout = open('S.INP'), open('S.OUT', 'w')\n"
INTERACTOR = """import sys
a, b = map(int, open(sys.argv[1]).read().split())
print(a, b)
sys.exit(int(input()) != a + b)
"""


@pytest.mark.parametrize(
    ("files", "code_prefix"),
    [
        (
            {
                "init.yml": f"{ONE_TEST_MANIFEST}{JURY_MANIFEST}"
                "file_io: {input: S.INP, output: S.OUT}",
                "model.py": OPEN_FILES + MODEL_SOLUTION,
            },
            OPEN_FILES,
        ),
        (
            {
                "init.yml": f"testcases:\n  - {{in: 1.in}}\n{JURY_MANIFEST}"
                "interactive: {files: interactor.py, type: default}",
                "interactor.py": INTERACTOR,
            },
            "",
        ),
    ],
    ids=["files", "interactive"],
)
def test_hack_succeeds_on_file_io_and_interactive_problems(
    create_target, judge_hack, judge, setter, student, files, code_prefix
):
    target = create_target(files, code_prefix + HACKABLE_SOLUTION)
    successful_hack = judge_hack(target)
    assert successful_hack.outcome == "successful"
    add_hacks_as_tests(target.problem, {successful_hack: 0}, author=setter)
    new_submissions = [
        submit_code(student, target.problem, code=code_prefix + code)
        for code in (ACCEPTED_CODE, HACKABLE_SOLUTION)
    ]
    judge.run_pending_judgements()
    assert list(map(get_current_verdict, new_submissions)) == ["AC", "WA"]


CHECKER = Path(__file__).parents[2] / "examples/types/checker/checker.cpp"
FACTORS_SOLUTION = """#include <cstdio>
int main() {
    int n, a = %s;
    scanf("%%d", &n);
    while (n %% a) a++;
    printf("%%d %%d\\n", %s);
}
"""
COMPOSITE_VALIDATOR = """#include "testlib.h"
int main(int argc, char *argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(4, 1000, "n"), a = 2;
    while (n % a) a++;
    ensuref(a < n, "n is prime");
    inf.readEoln();
    inf.readEof();
}
"""


def test_hack_uses_testlib_checker_and_validator(
    create_hackable_problem, judge_hack, judge, worker_languages, student, classmate, setter
):
    worker_languages["cpp"] = "g++"
    register_worker("bubblewrap", worker_languages, [])
    jury = "checker: checker.cpp\nvalidators: [validator.cpp]\nsolutions: [model.cpp]\n"
    problem = create_hackable_problem(
        {
            "init.yml": ONE_TEST_MANIFEST + jury,
            "1.in": "6\n",
            "1.out": "2 3\n",
            "checker.cpp": CHECKER.read_text(),
            "validator.cpp": COMPOSITE_VALIDATOR,
            "model.cpp": FACTORS_SOLUTION % (2, "a, n / a"),
        }
    )
    create_judged_submission(student, problem, None, "AC")
    target = create_submission(
        classmate, problem, language="cpp", code=FACTORS_SOLUTION % (3, "n / a, a")
    )
    judge.run_pending_judgements()
    assert "n is prime" in judge_hack(target, b"7").rejection_reason
    assert "Expected EOLN" in judge_hack(target, b"8 8").rejection_reason
    assert judge_hack(target, b"8").outcome == "unsuccessful"  # not the model's answer, but right
    successful_hack = judge_hack(target, b"4")
    assert (successful_hack.outcome, get_current_verdict(target)) == ("successful", "WA")
    assert "violates the range" in successful_hack.case_result.transcript.message
    add_hacks_as_tests(problem, {successful_hack: 0}, author=setter)
    apply_rejudge(run_rejudge(problem, judge, setter))
    assert (get_current_verdict(target), target.current_judgement.case_count) == ("WA", 2)
