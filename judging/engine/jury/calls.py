"""Builds the arguments and files that pass a test case to a checker or an interactor."""

import json
import shlex
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from judging.engine.file_names import find_case_variants
from judging.engine.task import FileData, ProblemData, TestCaseData, read_data
from judging.engine.verdicts import Verdict
from judging.sandbox import ExecutionResult
from problems.packages.plan import CallingConvention, JuryProgram

CHECKER_ARGUMENTS = {
    CallingConvention.TESTLIB: "input output answer",
    CallingConvention.DEFAULT: "input output answer",
    CallingConvention.COCI: "input output answer",
    CallingConvention.HYDRO: "input output answer",
    CallingConvention.CMS: "input answer output",
    CallingConvention.HUSTOJ: "input answer output",
    CallingConvention.PEG: "answer output input",
    CallingConvention.QDUOJ: "input output",
    CallingConvention.KATTIS: "input answer feedback/",
    CallingConvention.LEMON: "input output answer {full_score} score message",
}
INTERACTOR_ARGUMENTS = {
    CallingConvention.TESTLIB: "input output answer",
    CallingConvention.HYDRO: "input output answer",
    CallingConvention.DEFAULT: "input answer",
    CallingConvention.COCI: "input answer",
    CallingConvention.KATTIS: "input answer feedback/",
}
KATTIS_FEEDBACK_NAMES = ("judgemessage", "teammessage", "score", "score_multiplier")
PYTHON_RESULT_FILE = "result.json"  # written by support/run_check.py
OUTPUT_FILES = {
    CallingConvention.KATTIS: tuple(f"feedback/{name}.txt" for name in KATTIS_FEEDBACK_NAMES),
    CallingConvention.LEMON: ("score", "message"),
    CallingConvention.PYTHON: (PYTHON_RESULT_FILE,),
}
# The bits of DMOJ's `Result.result_flag`.
DMOJ_RESULT_FLAGS = {Verdict.RE: 2, Verdict.TLE: 4, Verdict.MLE: 8, Verdict.OLE: 64}
DMOJ_INVALID_RETURN_FLAG = 16
# Any other language maps to its own key in upper case.
DMOJ_LANGUAGE_KEYS = {"python3": "PY3", "cpp": "CPP20"}
INTERACTOR_LOG = "output"  # the checker then reads this file as the solution's output


@dataclass(frozen=True)
class CheckerContext:
    """The run that a checker is to check."""

    output: bytes
    source: str
    language: str
    case_index: int
    execution: ExecutionResult
    failure_verdict: Verdict | None = None  # set if the run crashed or exceeded a limit


@dataclass(frozen=True)
class JuryCall:
    arguments: list[str]
    job_options: dict[str, Any] = field(default_factory=dict)  # keyword arguments for `Job`


def build_checker_call(
    spec: JuryProgram, problem: ProblemData, test_case: TestCaseData, context: CheckerContext
) -> JuryCall:
    inputs: dict[str, FileData] = {"input": test_case.input, "answer": test_case.answer or b""}
    options: dict[str, Any] = {"inputs": inputs, "outputs": OUTPUT_FILES.get(spec.convention, ())}
    if spec.convention == CallingConvention.KATTIS:
        options["stdin"] = context.output
    else:
        inputs["output"] = context.output
    if spec.convention in (CallingConvention.PYTHON, CallingConvention.SYZOJ):
        inputs["code"] = context.source.encode()
    match spec.convention:
        case CallingConvention.PYTHON:
            options["stdin"] = _build_python_checker_input(spec, test_case, context)
            return JuryCall([], options)
        case CallingConvention.SYZOJ:
            options["aliases"] = {"user_out": "output"}
        case CallingConvention.THEMIS:
            options["stdin"] = b"test/\nwork/\n"
            options["aliases"] = _build_themis_aliases(spec, problem, test_case)
    return JuryCall(_build_arguments(spec, CHECKER_ARGUMENTS, test_case), options)


def build_interactor_call(spec: JuryProgram, test_case: TestCaseData) -> JuryCall:
    inputs = {"input": test_case.input, "answer": test_case.answer or b""}
    outputs = (INTERACTOR_LOG, *OUTPUT_FILES.get(spec.convention, ()))
    arguments = _build_arguments(spec, INTERACTOR_ARGUMENTS, test_case)
    return JuryCall(arguments, {"inputs": inputs, "outputs": outputs})


def get_lemon_full_score(points: float) -> int:
    """Return `points` rounded to the integer that a Lemon checker expects, or 100 in place of 0.

    With 0, a pass and a failure would score the same.
    """
    return round(points) or 100


def _build_arguments(
    spec: JuryProgram, default_formats: dict[CallingConvention, str], test_case: TestCaseData
) -> list[str]:
    text = spec.argument_format or default_formats.get(spec.convention, "")
    text = text.replace("{full_score}", str(get_lemon_full_score(test_case.case.points)))
    for name in ("input", "output", "answer"):
        text = text.replace(f"{{{name}_file}}", name)
    return [*shlex.split(text), *spec.arguments]


def _build_themis_aliases(
    spec: JuryProgram, problem: ProblemData, test_case: TestCaseData
) -> dict[str, str]:
    """Return the extra file names under which a Themis checker may open the test's files.

    A Themis checker opens the test's files, or the `file_io` names, in any letter case.
    """
    plan, case = problem.plan, test_case.case
    source_names = (name for name in spec.files if not name.endswith("testlib.h"))
    sources = [read_data(problem.files[name]) for name in source_names]
    input_names = plan.input_file, PurePosixPath(case.input).name or "input"
    answer_names = plan.output_file, PurePosixPath(case.answer).name or "answer"
    links = (
        ("test", input_names, "input"),
        ("test", answer_names, "answer"),
        ("work", answer_names, "output"),
    )
    return {
        f"{directory}/{variant}": target
        for directory, names, target in links
        for name in filter(None, names)
        for variant in find_case_variants(name, sources)
    }


def _build_python_checker_input(
    spec: JuryProgram, test_case: TestCaseData, context: CheckerContext
) -> bytes:
    """Return the JSON that support/run_check.py reads. The keys are DMOJ's names."""
    keywords = {
        **spec.keywords,
        "point_value": test_case.case.points,
        "case_position": context.case_index,
        "batch": test_case.case.subtask,
        "submission_language": DMOJ_LANGUAGE_KEYS.get(context.language, context.language.upper()),
        "execution_time": context.execution.cpu_ms / 1000,
        "binary_data": test_case.case.is_binary,
        "problem_id": "problem",
    }
    result = {
        "execution_time": keywords["execution_time"],
        "wall_clock_time": context.execution.wall_ms / 1000,
        "max_memory": context.execution.memory_kb,
        "result_flag": _get_dmoj_result_flag(context),
    }
    return json.dumps({"keywords": keywords, "result": result}).encode()


def _get_dmoj_result_flag(context: CheckerContext) -> int:
    if context.failure_verdict == Verdict.RE and context.execution.exit_code > 0:
        return DMOJ_INVALID_RETURN_FLAG
    return DMOJ_RESULT_FLAGS[context.failure_verdict] if context.failure_verdict else 0
