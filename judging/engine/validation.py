"""Runs an input validator on test inputs."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing

from judging.engine.excerpts import make_excerpt
from judging.engine.jury.result_parsers import describe_failure
from judging.engine.jury.runners import JuryRunnerPool
from judging.engine.results import CaseResult, TaskResult
from judging.engine.task import ProblemData, TestCaseData
from judging.engine.verdicts import Verdict
from judging.sandbox import ExecutionResult, Sandbox
from problems.packages.plan import CallingConvention, JuryProgram, TestCase, TestPlan

VALID_EXIT_CODES = {CallingConvention.TESTLIB: 0, CallingConvention.KATTIS: 42}
MAX_ERROR_BYTES = 300


def validate_inputs(
    sandbox: Sandbox,
    problem: ProblemData,
    validator: JuryProgram,
    on_progress: Callable[[TaskResult], None] = lambda result: None,
) -> TaskResult:
    """Give each test case AC if its input is valid, or else WA with the error as its `note`.

    A note can quote a hidden input, so show the result only to setters.
    """
    cases: list[CaseResult] = []
    result = TaskResult(cases)
    test_cases = problem.list_test_cases()
    with closing(run_validator(sandbox, problem, validator, test_cases)) as executions:
        for execution in executions:
            error = get_validator_error(validator, execution)
            verdict = Verdict.WA if error else Verdict.AC
            cases.append(CaseResult(verdict, 1, execution.cpu_ms, execution.memory_kb, error))
            on_progress(result)
    return result


def run_validator(
    sandbox: Sandbox,
    problem: ProblemData,
    validator: JuryProgram,
    test_cases: Sequence[TestCaseData],
) -> Generator[ExecutionResult]:
    with ExitStack() as stack:
        runner = JuryRunnerPool(sandbox, problem, stack).get_runner(validator)
        jobs = (
            runner.build_job(
                _build_arguments(problem.plan, validator, test_case.case), stdin=test_case.input
            )
            for test_case in test_cases
        )
        yield from stack.enter_context(closing(runner.instance.run_jobs(jobs)))


def _build_arguments(plan: TestPlan, validator: JuryProgram, case: TestCase) -> list[str]:
    arguments = [*validator.arguments, *case.validator_arguments]
    is_testlib = validator.convention == CallingConvention.TESTLIB
    if is_testlib and case.subtask and "--group" not in arguments:
        arguments += ["--group", plan.subtasks[case.subtask - 1].name or str(case.subtask)]
    return arguments


def get_validator_error(validator: JuryProgram, execution: ExecutionResult) -> str:
    """Return the last line that `validator` printed, or "" if it accepted the input."""
    valid_exit_code = VALID_EXIT_CODES[validator.convention]
    if not execution.exceeded_limit and execution.exit_code == valid_exit_code:
        return ""
    last_line = (execution.stderr.strip() or execution.stdout.strip()).rpartition(b"\n")[2]
    message = make_excerpt(last_line, MAX_ERROR_BYTES)
    return message or f"The validator {describe_failure(execution)}."
