"""The meaning of the keys in `init.yml`."""

from problems.packages.plan import (
    BuiltinChecker,
    CallingConvention,
    CheckerMethod,
    JuryProgram,
    PointsScale,
    Subtask,
    TestCase,
    TestPlan,
)
from tests.factories.packages import TEST_FILES, make_zip, read_package

VNOJ_INIT_YML = """
archive: data.zip
checker:
  args: {files: [util.h, check.cpp], lang: CPP17, type: testlib, time_limit: 2,
         memory_limit: 65536, treat_checker_points_as_percentage: true}
  name: bridged
file_io: {input: SUM.INP, output: SUM.OUT}
pretest_test_cases:
- {batched: [{in: 01.in, out: 01.out}], points: 5}
test_cases:
- {batched: [{in: 01.in, out: 01.out}], points: 30}
- batched:
  - {in: 02.in, out: 02.out, checker: {name: floats, args: {error_mode: relative, precision: 2}}}
  dependencies: [1]
  points: 70
"""


def test_read_packages_reads_all_vnoj_keys():
    sources = {"check.cpp": '#include "testlib.h"', "util.h": "", "testlib.h": ""}
    package, _ = read_package(
        {"init.yml": VNOJ_INIT_YML, "data.zip": make_zip(TEST_FILES), **sources}
    )
    files = ("check.cpp", "util.h", "testlib.h")
    floats = BuiltinChecker(CheckerMethod.FLOATS_RELATIVE, precision=2)
    assert package.plan == TestPlan(
        (
            TestCase("01.in", "01.out", 0, subtask=1, is_gate=True),
            TestCase("01.in", "01.out", 30, subtask=2),
            TestCase("02.in", "02.out", 70, subtask=3, checker=floats),
        ),
        (Subtask(0), Subtask(30), Subtask(70, dependencies=(2,))),
        JuryProgram(
            files, "cpp", scale=PointsScale.PERCENT, time_limit_ms=2000, memory_limit_mb=64
        ),
        input_file="SUM.INP",
        output_file="SUM.OUT",
    )
    assert package.files.keys() == {"init.yml", *TEST_FILES, *sources}
    assert package.warnings == ()


def test_read_packages_divides_points_of_sum_subtask():
    tests = "[{in: 01.in, out: 01.out}, {in: 02.in, out: 02.out}]"
    package, _ = read_package(
        {**TEST_FILES, "init.yml": f"testcases: [{{scoring: sum, points: 9, batched: {tests}}}]"}
    )
    assert [case.points for case in package.plan.cases] == [4.5, 4.5]


def test_read_packages_prefers_checker_override():
    package, _ = read_package(
        {**TEST_FILES, "init.yml": "checker: floats", "settings/checker.cms.py": ""}
    )
    assert package.plan.checker == JuryProgram(
        ("settings/checker.cms.py",), "python3", CallingConvention.CMS
    )
    assert "overrides the package's checker" in package.warnings[-1]
