"""`noj problems verify`: runs a classic package's validators and reference solutions."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from common.environment import ensure_data_directory
from judging.engine.calibration import (
    CALIBRATION_LIMIT_MS,
    Timing,
    derive_time_limit_ms,
    list_calibration_programs,
)
from judging.engine.interpreters import CPYTHON, PYPY, with_available_interpreter
from judging.engine.languages import LANGUAGES
from judging.engine.results import TaskResult
from judging.engine.task import JuryProgramError, ProblemData
from judging.engine.toolchains import LanguageUnavailableError, prepare_language
from judging.engine.verification import (
    ProgramRef,
    ProgramRole,
    get_verification_error,
    list_program_refs,
    needs_cpython_retry,
    verify_program,
)
from judging.sandbox import Sandbox, SandboxError
from neuro_oj.cli.base import exit_with_error
from neuro_oj.cli.local_judging import (
    build_judging_options,
    build_problem_data,
    open_configured_sandbox,
    open_packages,
    prepare_languages,
)
from neuro_oj.cli.progress import show_progress
from problems.judging_options import JudgingOptions
from problems.packages.reader import Package


def verify_packages(
    source: Path, *, time_limit_ms: int | None, memory_limit_mb: int | None
) -> bool:
    """Print each program's result, and return whether all passed. None uses the package's limit."""
    overrides = {
        "time_limit_ms": time_limit_ms,
        "memory_limit_mb": memory_limit_mb,
        "comparison": None,
    }
    with open_packages(source) as packages:
        if not any(list_program_refs(package.plan) for package in packages):
            exit_with_error(
                f"{source} has no solution, validator, checker or interactor to verify."
            )
        with open_configured_sandbox() as sandbox:
            try:
                results = [_verify_package(sandbox, package, overrides) for package in packages]
            except SandboxError as error:
                exit_with_error(f"Internal error: {error}")
    return all(results)


def _run_program(
    sandbox: Sandbox,
    data: ProblemData,
    program: ProgramRef,
    options: JudgingOptions,
    *,
    runs_every_test: bool = True,
) -> tuple[TaskResult, str]:
    """Return the result, and the language that produced it."""
    (name, language), case_count = program.get_file_and_language(data.plan), len(data.plan.cases)
    with show_progress(f"Compiling {name}") as set_description:
        result = verify_program(
            sandbox,
            data,
            program,
            options,
            lambda partial_result: set_description(
                f"{name}: {len(partial_result.cases)} of {case_count} tests"
            ),
            runs_every_test=runs_every_test,
        )
    if not needs_cpython_retry(data.plan, program, language, result):
        return result, language
    prepare_languages(sandbox, [CPYTHON])
    data = replace(data, plan=with_available_interpreter(data.plan, [CPYTHON]))
    return _run_program(sandbox, data, program, options, runs_every_test=runs_every_test)


def _choose_interpreter(sandbox: Sandbox, data: ProblemData) -> ProblemData:
    """Fall back to CPython if the solutions use PyPy and it is unavailable."""
    if any(solution.language == PYPY for solution in data.plan.solutions):
        try:
            prepare_language(sandbox, LANGUAGES[PYPY], ensure_data_directory("cache"))
        except LanguageUnavailableError:
            return replace(data, plan=with_available_interpreter(data.plan, [CPYTHON]))
    return data


def _measure_solutions(
    sandbox: Sandbox, package: Package, data: ProblemData, options: JudgingOptions
) -> list[Timing]:
    options, timings = replace(options, time_limit_ms=CALIBRATION_LIMIT_MS), []
    languages = {solution.language for solution in data.plan.solutions}
    for program in list_calibration_programs(package.plan, languages):
        with suppress(JuryProgramError):  # the main verification pass reports it
            result, language = _run_program(sandbox, data, program, options, runs_every_test=False)
            solution = package.plan.solutions[program.position]
            timings.append(Timing(solution, language, result.verdict, result.time_ms or 0))
    return timings


def _verify_package(sandbox: Sandbox, package: Package, overrides: dict[str, Any]) -> bool:
    data = _choose_interpreter(sandbox, build_problem_data(package))
    options = build_judging_options(package, **overrides)
    plan = data.plan
    prepare_languages(
        sandbox, (program.get_file_and_language(plan)[1] for program in list_program_refs(plan))
    )
    if package.metadata.title:
        print(package.metadata.title)
    if (calibration := package.metadata.calibration) and not overrides.get("time_limit_ms"):
        limit_ms = derive_time_limit_ms(
            calibration, _measure_solutions(sandbox, package, data, options)
        )
        options = replace(options, time_limit_ms=limit_ms or options.time_limit_ms)
    is_ok = True
    for program in list_program_refs(plan):
        summary = program.get_file_and_language(plan)[0]
        try:
            result, _language = _run_program(sandbox, data, program, options)
        except JuryProgramError as error:
            error_message = str(error)
        else:
            error_message = get_verification_error(plan, program, result)
            if error_message and not result.compiled:
                error_message += f"\n{result.compile_log}"
            if program.role == ProgramRole.SOLUTION:
                summary += (
                    f": {result.verdict}, {result.time_ms or 0} of {options.time_limit_ms} ms"
                )
        print(f"FAIL  {error_message}" if error_message else f"ok    {summary}", flush=True)
        is_ok &= not error_message
    return is_ok
