"""A problem with a weak test, a wrong solution that passes it, and hack builders."""

from hacks.policies.access import PracticeHackPolicy
from hacks.services.hacks import create_input_hack
from judging.services.rejudges import start_rejudge

VALIDATOR = """import sys
a, b = map(int, sys.stdin.read().split(" "))
limit = 10 if sys.argv[1:] == ["--group", "small"] else 1000
assert abs(a) <= limit and abs(b) <= limit, "a number is out of range"
"""
MODEL_SOLUTION = "print(sum(map(int, input().split())))  # the setter's own\n"
HACKABLE_SOLUTION = "a, b = map(int, input().split())\nprint(abs(a) + b)  # Xylophone\n"
JURY_MANIFEST = "validators: [validator.py]\nsolutions: [model.py]\n"
ONE_TEST_MANIFEST = "testcases: [{in: 1.in, out: 1.out}]\n"
SUBTASKS_MANIFEST = """testcases:
  - {name: small, points: 30, batched: [{in: 1.in, out: 1.out}]}
  - {name: large, points: 70, batched: [{in: 1.in, out: 1.out}]}
"""
HACKABLE_PACKAGE_FILES = {
    "init.yml": f"# Weak on purpose.\ntestcases:\n  - {{in: 1.in, out: 1.out}}\n{JURY_MANIFEST}",
    "1.in": "1 2\n",
    "1.out": "3\n",
    "validator.py": VALIDATOR,
    "model.py": MODEL_SOLUTION,
}


def create_hack(user, target, content=b"-4 9", policy=None):
    return create_input_hack(policy or PracticeHackPolicy(target.problem), user, target, content)


def get_current_verdict(submission):
    submission.refresh_from_db()
    return submission.current_judgement.verdict


def run_rejudge(problem, judge, setter):
    rejudge = start_rejudge(problem.submissions.all(), author=setter, subject="All")
    judge.run_pending_judgements()
    return rejudge
