# ruff: noqa: PTH123 - this runs for every test, and pathlib is slow to import
"""The main.py that runs a DMOJ checker module in the sandbox, with stubs of the `dmoj` package."""

from __future__ import annotations

import json
import os
import sys
from types import ModuleType, SimpleNamespace
from typing import Any


class CheckerResult:
    def __init__(
        self, passed: bool, points: float, feedback: Any = None, extended_feedback: Any = None
    ) -> None:
        self.passed, self.points = passed, points
        self.feedback, self.extended_feedback = feedback, extended_feedback


class Result:
    """DMOJ's description of one run. A checker may also write to it."""

    AC, WA, RTE, TLE, MLE, IR, SC, OLE, IE = 0, 1, 2, 4, 8, 16, 32, 64, 1 << 30

    def __init__(self, case: Any, proc_output: bytes, measurements: dict[str, Any]) -> None:
        self.case, self.proc_output = case, proc_output
        self.execution_time = measurements["execution_time"]
        self.wall_clock_time = measurements["wall_clock_time"]
        self.max_memory = measurements["max_memory"]
        self.result_flag = measurements["result_flag"]
        self.feedback = self.extended_feedback = ""
        self.points, self.total_points = 0, case.points


class InternalError(Exception):
    pass


def utf8text(value: Any, errors: str = "strict") -> Any:
    return value.decode("utf-8", errors) if isinstance(value, bytes) else value


def utf8bytes(value: Any) -> Any:
    return value.encode() if isinstance(value, str) else value


def check_standard(process_output: Any, judge_output: Any, **options: Any) -> bool:
    return bool(utf8bytes(process_output).split() == utf8bytes(judge_output).split())


def install_dmoj_stubs() -> None:
    modules: dict[str, dict[str, Any]] = {
        "dmoj": {},
        "dmoj.result": {"CheckerResult": CheckerResult, "Result": Result},
        "dmoj.error": {"InternalError": InternalError},
        "dmoj.utils": {},
        "dmoj.utils.unicode": {"utf8text": utf8text, "utf8bytes": utf8bytes},
        "dmoj.checkers": {},
        "dmoj.checkers.standard": {"check": check_standard},
    }
    for name, members in modules.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(members, __path__=[])
        if parent := name.rpartition(".")[0]:
            setattr(sys.modules[parent], name.rpartition(".")[2], module)


def read_file(name: str) -> bytes:
    with open(name, "rb") as file:
        return file.read()


def load_check_function(path: str) -> Any:
    sys.path[:1] = os.environ.pop("NOJ_SEARCH_PATH").split("\n")
    module = sys.modules["checker"] = ModuleType("checker")
    module.__file__ = path
    exec(compile(read_file(path), path, "exec"), vars(module))
    return module.check


def call_checker(check: Any, call: dict[str, Any]) -> CheckerResult:
    if call["result"]["result_flag"] and not getattr(check, "run_on_error", False):
        return CheckerResult(False, 0)
    keywords, judge_input, answer = call["keywords"], read_file("input"), read_file("answer")
    point_value = keywords["point_value"]
    case = SimpleNamespace(
        points=point_value,
        position=keywords["case_position"],
        batch=keywords["batch"],
        has_binary_data=keywords["binary_data"],
        input_data=lambda: judge_input,
        output_data=lambda: answer,
    )
    result = Result(case, read_file("output"), call["result"])
    keywords.update(
        judge_input=judge_input, submission_source=read_file("code"), case=case, result=result
    )
    try:
        checker_result = check(result.proc_output, answer, **keywords)
    except UnicodeDecodeError:
        return CheckerResult(False, 0, "The output is not UTF-8.")
    if not isinstance(checker_result, CheckerResult):
        checker_result = CheckerResult(bool(checker_result), point_value if checker_result else 0)
    checker_result.passed = (
        checker_result.passed and not result.result_flag & ~call["result"]["result_flag"]
    )
    checker_result.feedback = checker_result.feedback or result.feedback
    checker_result.extended_feedback = checker_result.extended_feedback or result.extended_feedback
    return checker_result


def main() -> None:
    install_dmoj_stubs()
    check = load_check_function(os.environ.pop("NOJ_ARGUMENTS"))
    checker_result = call_checker(check, json.load(sys.stdin))
    feedback = filter(None, (checker_result.feedback, checker_result.extended_feedback))
    message = "\n".join(str(utf8text(text, "replace")) for text in feedback)
    with open("result.json", "w") as file:
        json.dump([bool(checker_result.passed), float(checker_result.points), message], file)


main()
