"""File I/O, output limits, output-only problems and borderline timeouts."""

import pytest

from judging.engine.judge import judge_task
from judging.engine.languages import LANGUAGES
from judging.engine.task import JudgeTask, TestCaseData
from judging.sandbox import ExceededLimit
from judging.sandbox.exchange import JobExchange
from problems.judging_options import JudgingOptions
from problems.packages.files import PackageFile
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.sandbox_markers import only_bubblewrap

SUM_FILES = {"1.in": "1 2", "1.out": "3"}
SUM_PACKAGE = SUM_FILES | {"init.yml": "file_io: {input: Sum.INP, output: Sum.OUT}"}
FENCE_PACKAGE = {
    "init.yml": "file_io: {input: fence.inp, output: fence.out}",
    "1.in": "3\n",
    "1.out": "3\n",
}
FILE_IO_SOLUTIONS = {
    "mixed case": "open('Fence.Out', 'w').write(open('fEnCe.InP').read())",
    "joined name": "task = 'FeNce'\nopen(task + '.oUt', 'w').write(open(task + '.iNp').read())",
    "computed name": "open('fence.out'.title(), 'w').write(open('fence.inp'.title()).read())",
    "any output name": "open('FEN' + 'ce.oU' + 't', 'w').write('3')",
    "two names for one file": "open('fence.out', 'w').write('3')\nopen('FENCE.OUT', 'a').close()",
    "removed and created again": """import os
open("FENCE.OUT", "w").write("4")
os.remove("FENCE.OUT")
open("FENCE.OUT", "w").write("3")""",
    "renamed": "import os\nopen('draft', 'w').write('3')\nos.replace('draft', 'fence.out')",
    "created exclusively": "open('fence.out', 'x').write('3')",
    "without permissions": """import os
open("fence.out", "w").write("3")
os.chmod("fence.out", 0), os.chmod(".", 0)""",
}


@pytest.mark.parametrize(
    ("source", "verdict", "note"),
    [
        (
            "print(sum(map(int, open('sum.inp').read().split())), file=open('SUM.OUT', 'w'))",
            "AC",
            "",
        ),
        (ACCEPTED_CODE, "RE", "exception"),
        ("print(3)", "WA", "The program wrote nothing to Sum.OUT."),
        ("open('Sum.INP', 'w').write('0 0')", "RE", "exception"),
        ("out = open('Sum.OUT', 'w')\nwhile True: out.write('3' * 9999)", "OLE", ""),
    ],
)
def test_file_io_replaces_standard_streams(judge_package, source, verdict, note):
    [case] = judge_package(SUM_PACKAGE, source).cases
    assert case.verdict == verdict
    assert note in case.note


@pytest.mark.parametrize("name", FILE_IO_SOLUTIONS)
def test_file_io_accepts_output_file(judge_package, name):
    result = judge_package(FENCE_PACKAGE, FILE_IO_SOLUTIONS[name])
    assert result.verdict == "AC", result


@pytest.mark.parametrize(
    "statement",
    [
        "os.mkdir('fence.out')",
        "os.symlink('fence.inp', 'fence.out')",
        "open('fence.out', 'w').write('3'); os.remove('fence.out')",
    ],
)
def test_file_io_returns_wrong_answer_without_regular_output_file(judge_package, statement):
    [case] = judge_package(FENCE_PACKAGE, f"import os\n{statement}").cases
    assert (case.verdict, case.note) == ("WA", "The program wrote nothing to fence.out.")


def test_file_io_accepts_name_that_the_compiler_concatenates(judge_package):
    source = """#include <stdio.h>
int main() { freopen("fE" "nCe.I" "nP", "r", stdin); fputc(getchar(), fopen("Fence.Out", "w")); }"""
    assert judge_package(FENCE_PACKAGE, source, "c").verdict == "AC"


def test_output_limit_uses_package_setting(judge_package):
    files = SUM_FILES | {"init.yml": "output_limit_length: 10"}
    assert [judge_package(files, f"print('3' + ' ' * {n})").verdict for n in (5, 50)] == [
        "AC",
        "OLE",
    ]


def test_output_limit_increases_for_large_answer(run_code, tmp_path):
    (answer := tmp_path / "1.out").write_bytes(b"x" * (30 << 20))
    assert (
        run_code("python3", "print('x' * (30 << 20))", [TestCaseData(b"", answer)]).verdict == "AC"
    )


def test_run_program_keeps_output_when_stdout_is_reopened(run_code):
    source = """print(1, flush=True)
for path in "/dev/stdout", "/proc/self/fd/1":
    with open(path, "w") as output: print(input(), file=output)
print("4" * 200_000)"""
    test_cases = [TestCaseData(b"2\n3\n", b"1 2 3 " + b"4" * 200_000)] * 3
    assert [case.verdict for case in run_code("python3", source, test_cases).cases] == ["AC"] * 3


@only_bubblewrap
def test_run_program_keeps_node_output_when_a_comment_mentions_stdout(run_code):
    source = '// stdin/stdout\nconsole.log(" ".repeat(5e6) + 3);\nprocess.exit(0);'
    assert run_code("javascript", source).verdict == "AC"


def test_output_limit_applies_to_reopened_stdout(run_code):
    source = "output = open('/dev/stdout', 'w')\nwhile True: output.write('x' * 99999)"
    assert run_code("python3", source, time_limit_ms=5000).verdict == "OLE"


def test_run_program_measures_cpu_time_and_peak_memory(run_code):
    source = """import time
x = b"x" * (100 << 20); del x
while time.process_time() < 0.3: pass
time.sleep(0.4); print(3)"""
    result = run_code("python3", source)
    assert 300 <= result.time_ms < 400
    assert 100 * 1024 < result.memory_kb < 130 * 1024


def test_run_program_replaces_instance_between_tests_when_cleanup_fails(run_code):
    source = "import os\nprint(input(), os.listdir())\n"
    source += "for _ in range(1500): os.mkdir('d'); os.chdir('d')"
    test_cases = [TestCaseData(b"%d" % number, b"%d []" % number) for number in range(3)]
    assert [case.verdict for case in run_code("python3", source, test_cases).cases] == ["AC"] * 3


@pytest.mark.parametrize(
    ("times_ms", "verdict"), [([1040, 100], "AC"), ([1040, 1040], "TLE"), ([2000], "TLE")]
)
def test_run_program_retries_only_a_borderline_timeout(run_code, monkeypatch, times_ms, verdict):
    """The program really runs. Only the CPU time in each report is replaced."""
    build_result, remaining_times_ms = JobExchange.build_result, list(times_ms)

    def build_result_with_fake_time(exchange, report):
        if exchange.job.stdin == b"1 2\n":
            report.cpu_ms = remaining_times_ms.pop(0)
            is_exceeded = report.cpu_ms > exchange.job.limits.cpu_ms
            report.exceeded_limits = {ExceededLimit.CPU} if is_exceeded else set()
        return build_result(exchange, report)

    monkeypatch.setattr(JobExchange, "build_result", build_result_with_fake_time)
    [case] = run_code("python3", "print(3)", time_limit_ms=1000).cases
    assert (case.verdict, case.time_ms, remaining_times_ms) == (verdict, times_ms[-1], [])


def test_read_submitted_outputs_distinguishes_equal_names_by_directory(sandbox, build_problem):
    answers = {f"Test{n}/SUM.OUT": f"{n}" for n in (1, 2, 3)}
    listing = ", ".join(f"{{out: {name}}}" for name in answers)
    problem = build_problem(answers | {"init.yml": f"output_only: true\ntestcases: [{listing}]"})
    submitted_files = {"mine/test2/sum.out": b"2", "mine/test1/sum.out": b"1", "sum.out": b"3"}
    outputs = {name: PackageFile.from_bytes(name, text) for name, text in submitted_files.items()}
    result = judge_task(
        sandbox,
        JudgeTask(
            LANGUAGES["c"], "", problem.list_test_cases(), JudgingOptions(), problem, outputs
        ),
    )
    assert [case.note or case.verdict for case in result.cases] == [
        "AC",
        "AC",
        "The zip has no Test3/SUM.OUT.",
    ]
