import platform

import pytest

from judging.engine.scoring import build_subtask_rows, compute_score
from judging.engine.task import TestCaseData
from problems.judging_options import Comparison
from problems.packages.plan import TestCase
from tests.factories.programs import build_cpp_program, build_java_program
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE

CPU_FEATURE = "avx2" if platform.machine() == "x86_64" else "+crc"
RECURSIVE_FUNCTION = (
    "int f(int n) { volatile char pad[160] = {1}; return n ? f(n - 1) + pad[0] : 0; }"
)
PROGRAMS = {
    "extra whitespace": ("AC", ("python3", "print('\\r\\n  3 \\t', end='')")),
    "no output": ("WA", ("python3", "pass")),
    "binary output": ("WA", ("python3", "import os; os.write(1, bytes(range(256)))")),
    "correct output with nonzero exit code": ("RE", build_cpp_program("cout << 3; return 1;")),
    "segmentation fault": ("RE", build_cpp_program("*(volatile int *)0 = 1;")),
    "uncaught exception": ("RE", build_cpp_program("vector<int>().at(1);")),
    "bad_alloc": ("MLE", build_cpp_program("vector<int> v(3e10); cout << v[5];")),
    "the stack may fill the limit": (
        "AC",
        build_cpp_program("cout << f(1200000) / 400000;", RECURSIVE_FUNCTION),
    ),
    "the heap may fill the limit": (
        "AC",
        build_cpp_program("vector<char> v(245 << 20, 3); cout << +v[99];"),
    ),
    "just over the limit": (
        "MLE",
        build_cpp_program("vector<char> v(260 << 20, 3); cout << +v[99];"),
    ),
    "a large array that is barely used": (
        "AC",
        build_cpp_program("cin >> a[7]; cout << 3;", "int a[1 << 27];"),
    ),
    "40 MB, initialized": (
        "AC",
        build_cpp_program("cin >> a[9]; cout << a[0];", "int a[10 << 20] = {3};"),
    ),
    "a huge local array": (
        "MLE",
        build_cpp_program("volatile int a[100000000]; a[0] = 3; cout << a[0];"),
    ),
    "a target pragma first": (
        "AC",
        (
            "cpp",
            f'#pragma GCC target("{CPU_FEATURE}")\n'
            + build_cpp_program("vector<int> v{3}; cout << v[0];")[1],
        ),
    ),
    "textbook C": ("AC", ("c", '#include <stdio.h>\nmain() { printf("%d", abs(-3)); }')),
    "a coding line": ("AC", ("python3", "#!/bin/py\n# -*- coding: gbk -*-\nprint(len('一二三'))")),
    "threads": ("AC", build_cpp_program("thread([] { cout << 3; }).join();")),
    "C++20": ("AC", build_cpp_program("cout << ranges::max(views::iota(0, 4));")),
    "macros and pragmas first": (
        "AC",
        (
            "cpp",
            '#pragma GCC optimize("O3")\n#define NDEBUG\n'
            + build_cpp_program("assert(0); cout << 3;")[1],
        ),
    ),
    "a name that only bits/stdc++.h would clash with": (
        "AC",
        (
            "cpp",
            "#include <cstdio>\nusing namespace std;\nint map = 3;\n"
            'int main() { printf("%d", map); }',
        ),
    ),
    "C++ syntax error": ("CE", build_cpp_program("oops")),
    "no main": ("CE", ("c", "int x;")),
    "Python syntax error": ("CE", ("python3", "print(3")),
    "Python's return outside a function": ("CE", ("python3", "print(3)\nreturn")),
    "a small shared mapping": ("AC", ("python3", "import mmap; mmap.mmap(-1, 9 << 20); print(3)")),
    "Java heap may fill the limit": (
        "AC",
        build_java_program("System.out.print((new byte[240 << 20])[9] + 3);"),
    ),
    "Java heap overflows": (
        "MLE",
        build_java_program("System.out.print(new long[99 << 20].length);"),
    ),
    "Java's own exit code 3": ("RE", build_java_program("System.exit(3);")),
    "Java output flood": (
        "OLE",
        build_java_program('for (;;) System.out.print("x".repeat(99999));'),
    ),
    "Java recursion": (
        "AC",
        build_java_program(
            "System.out.print(f(900000) / 300000);",
            "static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }",
        ),
    ),
    "Java in a package, under another name": (
        "AC",
        (
            "java",
            "package a.b; // class Main\n"
            + build_java_program("System.out.print(3);", "class In {}")[1].replace(
                "Main", "Solution"
            ),
        ),
    ),
    "Java syntax error": ("CE", build_java_program("oops")),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_judge_task_returns_expected_verdict(run_code, name):
    verdict, program = PROGRAMS[name]
    result = run_code(*program, time_limit_ms=5000)
    assert result.verdict == verdict, result


def test_judge_task_runs_every_case_and_sums_points(run_code):
    rows = [(b"1 2", b"3", 20), (b"-1 2", b"1", 30), (b"x", b"0", 10), (b"2 2", b"4", 40)]
    test_cases = [
        TestCaseData(stdin, answer, TestCase("", "", points)) for stdin, answer, points in rows
    ]
    result = run_code("python3", PARTIAL_CODE, test_cases)
    assert [case.verdict for case in result.cases] == ["AC", "WA", "RE", "AC"]
    assert (result.verdict, compute_score(result)) == ("WA", 6000)


@pytest.mark.parametrize(("source", "verdict"), [(ACCEPTED_CODE, "AC"), ("print('3 ')", "PE")])
def test_judge_task_requires_exact_whitespace_with_strict_comparison(run_code, source, verdict):
    assert run_code("python3", source, comparison=Comparison.STRICT).verdict == verdict


SUBTASK_MANIFEST = """
testcases:
  - {points: 10, batched: [{in: right, out: three}]}
  - {points: 20, batched: [{in: wrong, out: one}, {in: right, out: three}, {in: right, out: three}]}
  - {points: 30, dependencies: [2], batched: [{in: right, out: three}]}
  - {points: 40, dependencies: [1], batched: [{in: right, out: three}]}
  - {in: wrong, out: one, points: 0}
  - {in: right, out: three, points: 100}
"""


def test_judge_task_skips_cases_that_cannot_earn_points(judge_package):
    files = {
        "init.yml": SUBTASK_MANIFEST,
        "right": "1 2",
        "three": "3",
        "wrong": "-1 2",
        "one": "1",
    }
    result = judge_package(files, PARTIAL_CODE)
    assert " ".join(case.verdict for case in result.cases) == "AC WA SC SC SC AC WA SC"
    assert [row["earned"] for row in build_subtask_rows(result)] == [10, 0, 0, 40]
    assert (result.verdict, compute_score(result)) == ("WA", 2500)
