import pytest

from judging.engine.task import JuryProgramError
from tests.factories.sum_problem import ACCEPTED_CODE

SUM_FILES = {"1.in": "1 2", "1.out": "3"}
GRADER_PACKAGE = SUM_FILES | {
    "init.yml": "signature_grader: {entry: grader.c, header: add.h}",
    "add.h": "int add(int a, int b);",
    "grader.c": """#include <stdio.h>
#include "add.h"
int main() { printf("%d", add(1, 2)); } // s3cr3t""",
}


def test_compile_with_grader_links_submission(judge_package):
    assert (
        judge_package(GRADER_PACKAGE, "int add(int a, int b) { return a + b; }", "c").verdict
        == "AC"
    )


def test_compile_with_grader_reports_missing_function_without_grader_source(judge_package):
    result = judge_package(GRADER_PACKAGE, "int sum;", "c")
    assert result.verdict == "CE"
    assert "add" in result.compile_log
    assert "s3cr3t" not in result.compile_log


def test_compile_with_grader_rejects_include_of_grader(judge_package):
    result = judge_package(GRADER_PACKAGE, 'int main;\n#include "grader.c"', "c")
    assert result.verdict == "CE"
    assert "main.c:2" in result.compile_log
    assert "s3cr3t" not in result.compile_log


def test_compile_with_grader_rejects_unsupported_language(judge_package):
    assert (
        judge_package(GRADER_PACKAGE, ACCEPTED_CODE).compile_log
        == "This problem accepts only cpp or c."
    )


def test_compile_with_grader_raises_jury_program_error_for_broken_grader(judge_package):
    with pytest.raises(JuryProgramError, match=r"grader\.c does not compile"):
        judge_package(GRADER_PACKAGE | {"grader.c": "nonsense"}, "int add;", "c")


def test_compile_with_grader_exposes_only_dependencies_of_header(judge_package):
    files = GRADER_PACKAGE | {
        "add.h": '#include "inc/sum.h"\n' + GRADER_PACKAGE["add.h"],
        "inc/sum.h": "#define SUM a + b",
    }
    files |= {"grader.c": '#include "own.h"\n' + GRADER_PACKAGE["grader.c"], "own.h": ""}
    assert judge_package(files, "int add(int a, int b) { return SUM; }", "c").verdict == "AC"
    assert judge_package(files, '#include "own.h"\nint add(int a, int b);', "c").verdict == "CE"
