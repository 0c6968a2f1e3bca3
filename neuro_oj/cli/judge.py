"""`noj judge`: judges one solution against a local package, without a site."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from judging.engine.judge import judge_task
from judging.engine.languages import LANGUAGES, Language
from judging.engine.results import TaskResult
from judging.engine.scoring import build_subtask_rows, compute_score
from judging.engine.task import JudgeTask, JuryProgramError
from judging.engine.verdicts import Verdict
from judging.sandbox import SandboxError
from neuro_oj.cli.base import create_typer_app, exit_with_error
from neuro_oj.cli.local_judging import (
    build_judging_options,
    build_problem_data,
    open_configured_sandbox,
    open_packages,
    prepare_languages,
    read_source_file,
)
from neuro_oj.cli.problem_options import ConvertEncodingOption, MemoryLimitOption, TimeLimitOption
from neuro_oj.cli.progress import show_progress
from problems.judging_options import Comparison
from problems.packages import PackageError
from problems.packages.output_zip import open_output_zip
from problems.packages.reader import Package

app = create_typer_app()


@app.command()
def judge(
    package: Annotated[Path, typer.Argument(exists=True, help="A package file or directory.")],
    solution: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    language: Annotated[
        str | None, typer.Option(help=f"{', '.join(LANGUAGES)}. Default: by file extension.")
    ] = None,
    time_limit_ms: TimeLimitOption = None,
    memory_limit_mb: MemoryLimitOption = None,
    comparison: Comparison | None = None,
    convert_encoding: ConvertEncodingOption = None,
    source_encoding: Annotated[
        str | None, typer.Option(help="The solution's encoding. Default: detected.")
    ] = None,
) -> None:
    """Judge a solution in the sandbox. Exits 0 if accepted, 1 if not, 2 if it cannot be judged."""
    with ExitStack() as stack:
        try:
            parsed_package = _open_single_package(package, convert_encoding, stack)
            problem = build_problem_data(parsed_package)
            options = build_judging_options(
                parsed_package,
                time_limit_ms=time_limit_ms,
                memory_limit_mb=memory_limit_mb,
                comparison=comparison,
            )
            if problem.plan.is_output_only and solution.suffix.lower() == ".zip":
                output_zip = stack.enter_context(solution.open("rb"))
                outputs = stack.enter_context(open_output_zip(output_zip))
                task_language, source = LANGUAGES["python3"], ""  # unused: nothing is run
            else:
                outputs, task_language = None, _choose_language(solution, language)
                source = read_source_file(solution, source_encoding)
            test_cases = problem.list_test_cases()
            task = JudgeTask(task_language, source, test_cases, options, problem, outputs)
            result = _run_task(task)
        except PackageError as error:
            exit_with_error(str(error))
    case_names = [case.input or case.answer for case in problem.plan.cases]
    print(_format_json(result, case_names) if as_json else _format_text(result, case_names))
    raise typer.Exit(0 if result.verdict == Verdict.AC else 1)


def _open_single_package(path: Path, convert_encoding: str | None, stack: ExitStack) -> Package:
    packages = stack.enter_context(open_packages(path, convert_encoding))
    if len(packages) > 1:
        exit_with_error(f"{path} contains {len(packages)} problems. Pass the directory of one.")
    return packages[0]


def _choose_language(solution: Path, key: str | None) -> Language:
    for language in LANGUAGES.values():
        if key == language.key or (key is None and solution.suffix.lower() in language.extensions):
            return language
    exit_with_error(f"Set --language for {solution.name} to one of: {', '.join(LANGUAGES)}.")


def _run_task(task: JudgeTask) -> TaskResult:
    with open_configured_sandbox() as sandbox, show_progress("Compiling") as set_status:

        def report_progress(result: TaskResult) -> None:
            set_status(f"{len(result.cases)} of {len(task.test_cases)} tests")

        try:
            jury_languages = (program.language for program in task.problem.plan.iter_programs())
            prepare_languages(sandbox, [task.language.key, *jury_languages])
            return judge_task(sandbox, task, report_progress)
        except (JuryProgramError, SandboxError) as error:
            exit_with_error(f"Internal error: {error}")


def _format_json(result: TaskResult, case_names: list[str]) -> str:
    cases = [
        {"name": name, **asdict(case)} for name, case in zip(case_names, result.cases, strict=False)
    ]
    report = {
        "verdict": result.verdict,
        "score": compute_score(result),
        "time_ms": result.time_ms,
        "memory_kb": result.memory_kb,
        "output": result.compile_log,
        "cases": cases,
        "subtasks": build_subtask_rows(result),
    }
    return json.dumps(report, indent=2)


def _format_text(result: TaskResult, case_names: list[str]) -> str:
    width = max(map(len, case_names))
    lines = [result.compile_log] if result.compile_log else []
    lines += [
        f"{name:{width}}  {case.verdict:3} {case.time_ms:6} ms {case.memory_kb / 1024:7.1f} MB"
        f"  {case.note}".rstrip()
        for name, case in zip(case_names, result.cases, strict=False)
    ]
    summary = f"{result.verdict} {result.verdict.label}: {compute_score(result) / 100:g}/100"
    return "\n".join([*lines, summary])
