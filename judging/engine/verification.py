"""Verifies a problem: runs its own validators and reference solutions on its test cases."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple, Self

from common.encoding import decode_text
from judging.engine.expectations import get_expectation_error
from judging.engine.interpreters import PYPY
from judging.engine.judge import judge_task
from judging.engine.jury.compilation import compile_jury_program
from judging.engine.languages import LANGUAGES
from judging.engine.results import TaskResult
from judging.engine.task import JudgeTask, ProblemData, TestCaseData, read_data
from judging.engine.validation import validate_inputs
from judging.engine.verdicts import Verdict
from judging.sandbox import Sandbox
from problems.judging_options import JudgingOptions
from problems.packages.plan import JuryProgram, TestPlan

MAX_REPORTED_INVALID_CASES = 3


class ProgramRole(StrEnum):
    JURY = "jury"  # a checker or an interactor, which verification only compiles
    VALIDATOR = "validator"
    SOLUTION = "solution"


class ProgramRef(NamedTuple):
    """Identifies one program of a test plan. Its `str` is stored, and `parse` reverses that."""

    role: ProgramRole
    position: int  # among the programs with this role, from 0

    @classmethod
    def parse(cls, text: str) -> Self:
        role, position = text.split()
        return cls(ProgramRole(role), int(position))

    def __str__(self) -> str:
        return f"{self.role} {self.position}"

    def get_file_and_language(self, plan: TestPlan) -> tuple[str, str]:
        if self.role == ProgramRole.SOLUTION:
            solution = plan.solutions[self.position]
            return solution.file, solution.language
        program = _list_programs(plan, self.role)[self.position]
        return program.files[0], program.language


def list_program_refs(plan: TestPlan) -> list[ProgramRef]:
    count_by_role = {
        ProgramRole.JURY: len(_list_programs(plan, ProgramRole.JURY)),
        ProgramRole.VALIDATOR: len(plan.validators),
        ProgramRole.SOLUTION: len(plan.solutions),
    }
    return [
        ProgramRef(role, position)
        for role, count in count_by_role.items()
        for position in range(count)
    ]


def _list_programs(plan: TestPlan, role: ProgramRole) -> list[JuryProgram]:
    if role == ProgramRole.VALIDATOR:
        return list(plan.validators)
    programs = (program for program in plan.iter_programs() if program not in plan.validators)
    return list({program.files: program for program in programs}.values())


def verify_program(
    sandbox: Sandbox,
    problem: ProblemData,
    program_ref: ProgramRef,
    options: JudgingOptions,
    on_progress: Callable[[TaskResult], None] = lambda result: None,
    *,
    runs_every_test: bool = True,
) -> TaskResult:
    """Run the program. `get_verification_error` interprets the result."""
    if program_ref.role == ProgramRole.SOLUTION:
        task = build_solution_task(problem, program_ref, problem.list_test_cases(), options)
        return judge_task(sandbox, replace(task, runs_every_test=runs_every_test), on_progress)
    program = _list_programs(problem.plan, program_ref.role)[program_ref.position]
    if program_ref.role == ProgramRole.VALIDATOR:
        return validate_inputs(sandbox, problem, program, on_progress)
    compile_jury_program(sandbox, problem, program)
    return TaskResult()


def build_solution_task(
    problem: ProblemData,
    solution: ProgramRef,
    test_cases: Sequence[TestCaseData],
    options: JudgingOptions,
) -> JudgeTask:
    file_name, language_key = solution.get_file_and_language(problem.plan)
    source = decode_text(read_data(problem.files[file_name])) or ""
    language = LANGUAGES[language_key]
    return JudgeTask(language, source, test_cases, options, problem, runs_every_test=True)


def needs_cpython_retry(
    plan: TestPlan, program_ref: ProgramRef, language_key: str, result: TaskResult
) -> bool:
    """Return whether to run the solution again on CPython.

    PyPy implements an older Python, so it can reject the syntax or imports of a solution.
    """
    return (
        language_key == PYPY
        and program_ref.role == ProgramRole.SOLUTION
        and result.verdict in (Verdict.CE, Verdict.RE)
        and bool(get_verification_error(plan, program_ref, result))
    )


def get_verification_error(plan: TestPlan, program_ref: ProgramRef, result: TaskResult) -> str:
    """Return a sentence for the setter, or "" if `result` is as expected."""
    file_name, _ = program_ref.get_file_and_language(plan)
    if program_ref.role == ProgramRole.SOLUTION:
        solution = plan.solutions[program_ref.position]
        is_model = solution is plan.model_solution
        subject = f"The model solution, {file_name}," if is_model else file_name
        error = get_expectation_error(solution, result)
        return f"{subject} {error}." if error else ""
    invalid_cases = [
        f"{case.input} ({case_result.note})"
        for case, case_result in zip(plan.cases, result.cases, strict=False)
        if case_result.verdict != Verdict.AC
    ]
    if not invalid_cases:
        return ""
    omitted_count = len(invalid_cases) - MAX_REPORTED_INVALID_CASES
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return f"{file_name} rejects {', '.join(invalid_cases[:MAX_REPORTED_INVALID_CASES])}{suffix}."
