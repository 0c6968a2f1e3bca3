"""Serializes a test plan as an `init.yml` that parses back to it, with one line per test."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from typing import Any

from problems.packages.languages import detect_language
from problems.packages.plan import (
    BuiltinChecker,
    CallingConvention,
    Checker,
    JuryProgram,
    ReferenceSolution,
    SubtaskScoring,
    TestCase,
    TestPlan,
)

# Strings that need no quotes.
PLAIN_SCALAR_PATTERN = re.compile(
    r"(?!(?:null|no|off|false)$)\w[\w./+-]*", re.ASCII | re.IGNORECASE
)

type _Mapping = dict[str, Any]


class _JsonMapping(dict[str, object]):
    """A mapping that is written as JSON, which distinguishes the string "5" from the number 5."""


def serialize_init_yml(plan: TestPlan) -> str:
    uses_checker = isinstance(plan.checker, JuryProgram) or not plan.interactor
    has_custom_checker = uses_checker and plan.checker != BuiltinChecker()
    top_level = {
        "checker": has_custom_checker and _serialize_checker(plan.checker),
        "interactive": plan.interactor and _serialize_program(plan.interactor),
        "file_io": _drop_empty({"input": plan.input_file, "output": plan.output_file}),
        "output_only": plan.is_output_only,
        "signature_grader": plan.signature and _drop_empty(asdict(plan.signature)),
    }
    lines = [f"{key}: {_format_flow(value)}" for key, value in _drop_empty(top_level).items()]
    for key, items in (
        ("validators", [_serialize_program(validator) for validator in plan.validators]),
        ("solutions", [_serialize_solution(solution) for solution in plan.solutions]),
    ):
        if items:
            lines += [f"{key}:", *(f"  - {_format_flow(item)}" for item in items)]
    return "\n".join([*lines, "testcases:", *_iter_test_lines(plan), ""])


def _iter_test_lines(plan: TestPlan) -> Iterator[str]:
    for subtask_number, cases in groupby(plan.cases, key=lambda case: case.subtask):
        if not subtask_number:
            yield from (f"  - {_format_flow(_serialize_case(case))}" for case in cases)
            continue
        subtask = plan.subtasks[subtask_number - 1]
        options = {
            "name": subtask.name,
            "scoring": subtask.scoring != SubtaskScoring.MIN and subtask.scoring,
            "dependencies": subtask.dependencies,
        }
        yield f"  - points: {_format_flow(subtask.points)}"
        for key, value in _drop_empty(options).items():
            yield f"    {key}: {_format_flow(value)}"
        yield "    batched:"
        inherited_points = None if subtask.scoring == SubtaskScoring.SUM else subtask.points
        for case in cases:
            yield f"      - {_format_flow(_serialize_case(case, inherited_points))}"


def _serialize_case(case: TestCase, inherited_points: float | None = None) -> _Mapping:
    mapping = _drop_empty({"in": case.input, "out": case.answer})
    if case.points != inherited_points:
        mapping["points"] = case.points
    if case.is_gate != (case.points == 0):
        mapping["gate"] = case.is_gate
    return mapping | _drop_empty(
        {
            "binary_data": case.is_binary,
            "checker": case.checker and _serialize_checker(case.checker),
            "output_limit_length": case.output_limit_bytes,
            "validator_args": case.validator_arguments,
        }
    )


def _serialize_checker(checker: Checker) -> _Mapping:
    if isinstance(checker, BuiltinChecker):
        defaults = asdict(BuiltinChecker(checker.method))
        options = {key: value for key, value in asdict(checker).items() if value != defaults[key]}
        return _drop_empty({"name": checker.method, "args": options})
    if checker.convention == CallingConvention.PYTHON and checker.keywords:
        return {"name": checker.files[0], "args": _JsonMapping(checker.keywords)}
    return {"name": "bridged", "args": _serialize_program(checker)}


def _serialize_program(program: JuryProgram) -> _Mapping:
    def get_unless_default(name: str) -> Any:
        return getattr(program, name) != getattr(JuryProgram, name) and getattr(program, name)

    return _drop_empty(
        {
            "files": program.files,
            "lang": _get_explicit_language(program.files[0], program.language),
            "type": program.convention,
            "scale": get_unless_default("scale"),
            "arguments": program.arguments,
            "args_format_string": program.argument_format,
            "flags": program.flags,
            "time_limit": get_unless_default("time_limit_ms") / 1000,
            "memory_limit": get_unless_default("memory_limit_mb") * 1024,
        }
    )


def _serialize_solution(solution: ReferenceSolution) -> _Mapping:
    return _drop_empty(
        {
            "file": solution.file,
            "lang": _get_explicit_language(solution.file, solution.language),
            "expect": solution.expected,
            "allow": solution.allowed,
            "score": solution.score,
        }
    )


def _get_explicit_language(file_name: str, language: str) -> str:
    """Return `language`, or an empty string if the extension of `file_name` implies it."""
    return "" if detect_language(file_name) == language else language


def _drop_empty(mapping: _Mapping) -> _Mapping:
    return {key: value for key, value in mapping.items() if value}


def _format_flow(value: object) -> str:
    """Format `value` in YAML's single-line flow style."""
    if isinstance(value, _JsonMapping):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_format_flow(item)}' for key, item in value.items())}}}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_format_flow, value))}]"
    if isinstance(value, str):
        # Escape only unprintable characters, because YAML lacks JSON's surrogate pair escapes.
        quoted = json.dumps(value, ensure_ascii=False)
        escaped = (char if char.isprintable() else f"\\U{ord(char):08x}" for char in quoted)
        return value if PLAIN_SCALAR_PATTERN.fullmatch(value) else "".join(escaped)
    return json.dumps(value).removesuffix(".0")
