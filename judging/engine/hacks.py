"""Runs the steps of a hack: its generator, the validators and the solutions, on one new input."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace

from judging.engine.judge import judge_task
from judging.engine.jury.result_parsers import describe_failure
from judging.engine.languages import Language
from judging.engine.results import CaseResult
from judging.engine.task import FileData, JudgeTask, JuryProgramError, ProblemData, TestCaseData
from judging.engine.validation import get_validator_error, run_validator
from judging.engine.verdicts import Verdict
from judging.engine.verification import ProgramRef, build_solution_task
from judging.sandbox import Sandbox
from problems.judging_options import JudgingOptions
from problems.messages import catalog
from problems.packages.normalization import normalize_text
from problems.packages.plan import JuryProgram, SubtaskScoring, TestCase, TestPlan

GENERATOR_OPTIONS = JudgingOptions(time_limit_ms=5000, memory_limit_mb=512)
GENERATOR_ERRORS = {
    Verdict.TLE: catalog.GENERATOR_TIME_LIMIT_EXCEEDED,
    Verdict.MLE: catalog.GENERATOR_MEMORY_LIMIT_EXCEEDED,
    Verdict.OLE: catalog.GENERATOR_OUTPUT_LIMIT_EXCEEDED,
    Verdict.RE: catalog.GENERATOR_RUNTIME_ERROR,
    Verdict.CE: catalog.GENERATOR_COMPILE_ERROR,
}


class InvalidHackError(Exception):
    """The input is invalid, or its generator failed. The hacker may see the message."""


def get_template_cases(plan: TestPlan) -> dict[int, TestCase]:
    """Return, by subtask number, the test case whose settings a hack's test case copies.

    The last subtask comes first, because a validator that ignores subtasks would accept a large
    input for a subtask of small inputs.
    """
    last_cases = {case.subtask: case for case in plan.cases if _can_cost_points(plan, case)}
    return dict(reversed(last_cases.items()))


def _can_cost_points(plan: TestPlan, case: TestCase) -> bool:
    if not case.subtask:
        return case.points > 0
    subtask = plan.subtasks[case.subtask - 1]
    has_no_weight = subtask.scoring == SubtaskScoring.SUM and not case.points
    return subtask.points > 0 and subtask.scoring != SubtaskScoring.MAX and not has_no_weight


def needs_answer_file(plan: TestPlan, case: TestCase) -> bool:
    """Return whether judging `case` requires an answer file.

    In an interactive problem the answer is the interactor's log, which only a checker reads.
    """
    return not plan.interactor or isinstance(case.checker or plan.checker, JuryProgram)


def normalize_test_data(data: bytes) -> bytes:
    """Normalize `data` as imported test files are. Raise UnicodeError if it is not valid text."""
    return b"".join(normalize_text([data]))


def run_generator(sandbox: Sandbox, language: Language, source: str, *, max_bytes: int) -> bytes:
    """Return the generator's output, or raise InvalidHackError."""
    test_case = TestCaseData(b"", None, TestCase("", "", output_limit_bytes=max_bytes))
    outputs: list[bytes] = []
    task = JudgeTask(language, source, [test_case], GENERATOR_OPTIONS)
    result = judge_task(sandbox, task, on_output=outputs.append)
    if result.verdict != Verdict.AC:
        transcript = result.cases[0].transcript if result.cases else None
        details = transcript.stderr if transcript else result.compile_log
        summary = GENERATOR_ERRORS.get(result.verdict, result.verdict.label)
        raise InvalidHackError(catalog.append_details(summary, details))
    return outputs[0]


def find_valid_subtasks(
    sandbox: Sandbox,
    problem: ProblemData,
    validator: JuryProgram,
    input_data: FileData,
    subtask_numbers: Iterable[int],
) -> list[int]:
    """Return the `subtask_numbers` that accept `input_data`. Raise InvalidHackError if none do."""
    template_cases = get_template_cases(problem.plan)
    test_cases = [
        TestCaseData(input_data, None, template_cases[number]) for number in subtask_numbers
    ]
    error_by_subtask = {}
    with closing(run_validator(sandbox, problem, validator, test_cases)) as executions:
        for test_case, execution in zip(test_cases, executions, strict=True):
            error = get_validator_error(validator, execution)
            error_by_subtask[test_case.case.subtask] = error
            if execution.exceeded_limit or execution.exit_code < 0:
                failure = describe_failure(execution)
                raise JuryProgramError(f"{validator.files[0]} {failure}.\n{error}")
    if valid_numbers := [number for number, error in error_by_subtask.items() if not error]:
        return valid_numbers
    raise InvalidHackError(next(iter(error_by_subtask.values())))


def generate_answer(
    sandbox: Sandbox,
    problem: ProblemData,
    model_solution: ProgramRef,
    test_case: TestCaseData,
    options: JudgingOptions,
) -> bytes:
    outputs: list[bytes] = []
    task = build_solution_task(problem, model_solution, [replace(test_case, answer=None)], options)
    _require_accepted(problem, model_solution, judge_single_case(sandbox, task, outputs.append))
    if not needs_answer_file(problem.plan, test_case.case):
        return b""
    try:
        return outputs[0] if test_case.case.is_binary else normalize_test_data(outputs[0])
    except UnicodeError as error:
        raise JuryProgramError(f"The model solution's output is not text: {error}") from error


def verify_reference_solution(
    sandbox: Sandbox,
    problem: ProblemData,
    solution: ProgramRef,
    test_case: TestCaseData,
    options: JudgingOptions,
) -> None:
    """Raise JuryProgramError unless `solution` passes, since `test_case` is then unreliable."""
    task = build_solution_task(problem, solution, [test_case], options)
    _require_accepted(problem, solution, judge_single_case(sandbox, task))


def judge_single_case(
    sandbox: Sandbox, task: JudgeTask, on_output: Callable[[bytes], None] = lambda output: None
) -> CaseResult:
    """`task` must have one test case, and a source that has compiled before."""
    result = judge_task(sandbox, task, on_output=on_output)
    if not result.compiled:
        raise JuryProgramError(f"A solution no longer compiles.\n{result.compile_log}")
    return result.cases[0]


def _require_accepted(problem: ProblemData, solution: ProgramRef, result: CaseResult) -> None:
    if result.verdict == Verdict.AC:
        return
    file_name, _ = solution.get_file_and_language(problem.plan)
    lines = [f"{file_name} got {result.verdict} on this input."]
    if transcript := result.transcript:
        lines += [transcript.stderr, transcript.message, transcript.jury_message]
    raise JuryProgramError("\n".join(filter(None, lines)))
