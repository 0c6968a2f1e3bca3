"""Judges one program against a list of test cases."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import replace

from judging.engine.checkers import check_failed_run, check_output
from judging.engine.compilation import CompileError, compile_source
from judging.engine.excerpts import make_excerpt
from judging.engine.execution import (
    NOT_RUN,
    CaseRun,
    IndexedCases,
    read_submitted_outputs,
    run_program,
)
from judging.engine.interaction import run_with_interactor
from judging.engine.jury.calls import CheckerContext
from judging.engine.jury.runners import JuryRunnerPool
from judging.engine.jury.signature import compile_with_grader
from judging.engine.results import CaseResult, CheckerResult, TaskResult, Transcript
from judging.engine.scoring import SkipTracker
from judging.engine.task import JudgeTask, JuryProgramError, TestCaseData
from judging.engine.verdicts import Verdict
from judging.sandbox import Sandbox
from problems.messages import catalog

MAX_FAILURE_TRANSCRIPTS = 5  # enough for a setter to debug with, and few enough to store


def judge_task(
    sandbox: Sandbox,
    task: JudgeTask,
    on_progress: Callable[[TaskResult], None] = lambda result: None,
    on_output: Callable[[bytes], None] = lambda output: None,
) -> TaskResult:
    """Compile the program, run it on each test case and check its output.

    `on_progress` receives the partial result after compilation and after each test case.
    `on_output` receives each checked output. A failure of the judge is never a verdict: it raises
    SandboxError or JuryProgramError.
    """
    subtasks = task.problem.plan.subtasks
    collector = _ResultCollector(task)
    with ExitStack() as stack:
        runners = JuryRunnerPool(sandbox, task.problem, stack)
        try:
            runs, compile_log = _start_runs(sandbox, task, runners, collector.iter_cases_to_run())
        except CompileError as error:
            return TaskResult(compile_log=str(error), compiled=False, subtasks=subtasks)
        result = TaskResult(collector.case_results, compile_log, subtasks=subtasks)
        on_progress(result)
        for run in stack.enter_context(closing(runs)):
            collector.skip_until(run.index)
            # Runs are pipelined, so this one may have started before the failure that skips it.
            if not collector.should_skip(run.index):
                collector.add_result(run, _check_run(runners, task, run))
                on_output(run.output)
            on_progress(result)
    collector.skip_until(len(task.test_cases))
    return result


def _start_runs(
    sandbox: Sandbox, task: JudgeTask, runners: JuryRunnerPool, cases: IndexedCases
) -> tuple[Generator[CaseRun], str]:
    """Compile the program. Return a lazy generator of its runs, and the compiler's log."""
    plan = task.problem.plan
    if task.submitted_outputs is not None:
        return read_submitted_outputs(task, task.submitted_outputs, cases), ""
    if plan.signature:
        program = compile_with_grader(sandbox, task, plan.signature)
    else:
        program = compile_source(sandbox, task.language, task.source)
    if plan.interactor:
        return run_with_interactor(sandbox, task, program, runners, cases), program.log
    return run_program(sandbox, task, program, cases), program.log


def _check_run(runners: JuryRunnerPool, task: JudgeTask, run: CaseRun) -> CheckerResult:
    plan, test_case, result = task.problem.plan, task.test_cases[run.index], run.checker_result
    context = CheckerContext(run.output, task.source, task.language.key, run.index, run.execution)
    if result is None:
        result = check_output(runners, task, test_case, context)
    elif not (run.execution.succeeded or plan.interactor):
        result = check_failed_run(runners, task, test_case, context, result)
    if result.verdict == Verdict.IE:
        raise JuryProgramError(f"On test {run.index + 1}: {result.jury_message}")
    if (name := plan.output_file) and not run.output and result.verdict == Verdict.WA:
        return replace(result, note=catalog.OUTPUT_FILE_EMPTY.with_parameters(name=name))
    return result


class _ResultCollector:
    """Accumulates case results, which determine the remaining test cases to skip."""

    def __init__(self, task: JudgeTask) -> None:
        self.case_results: list[CaseResult] = []
        self._task = task
        self._skip_tracker = SkipTracker(task.problem.plan.subtasks)
        self._failure_count = 0

    def iter_cases_to_run(self) -> IndexedCases:
        cases = enumerate(self._task.test_cases)
        return ((index, test_case) for index, test_case in cases if not self.should_skip(index))

    def should_skip(self, index: int) -> bool:
        subtask_number = self._task.test_cases[index].case.subtask
        return not self._task.runs_every_test and self._skip_tracker.should_skip(subtask_number)

    def skip_until(self, end_index: int) -> None:
        """Record SC for each test case before `end_index` that has no result."""
        for index in range(len(self.case_results), end_index):
            self.add_result(CaseRun(index, NOT_RUN, b""), CheckerResult(Verdict.SC))

    def add_result(self, run: CaseRun, result: CheckerResult) -> None:
        test_case = self._task.test_cases[run.index]
        was_run = result.verdict != Verdict.SC
        has_failed = was_run and result.verdict != Verdict.AC
        self._failure_count += has_failed
        is_early_failure = has_failed and self._failure_count <= MAX_FAILURE_TRANSCRIPTS
        needs_transcript = was_run and (test_case.always_record_transcript or is_early_failure)
        case_result = CaseResult(
            verdict=result.verdict,
            points=test_case.case.points,
            time_ms=run.execution.cpu_ms,
            memory_kb=run.execution.memory_kb,
            note=result.note,
            transcript=_build_transcript(test_case, run, result) if needs_transcript else None,
            share=result.share,
            subtask=test_case.case.subtask,
            is_gate=test_case.case.is_gate,
            continues_subtask=result.continues_subtask,
        )
        self.case_results.append(case_result)
        self._skip_tracker.record_result(case_result)


def _build_transcript(test_case: TestCaseData, run: CaseRun, result: CheckerResult) -> Transcript:
    return Transcript(
        input=make_excerpt(test_case.input),
        answer=None if test_case.answer is None else make_excerpt(test_case.answer),
        output=make_excerpt(run.output),
        stderr=make_excerpt(run.execution.stderr),
        exit_code=run.execution.exit_code,
        message=result.message,
        jury_message=result.jury_message,
    )
