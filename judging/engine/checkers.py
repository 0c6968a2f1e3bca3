"""Checks a program's output with the built-in or custom checker of its test case."""

from dataclasses import replace

from judging.engine.builtin_checkers import run_builtin_checker
from judging.engine.jury.calls import CheckerContext, build_checker_call
from judging.engine.jury.result_parsers import parse_checker_result
from judging.engine.jury.runners import JuryRunnerPool
from judging.engine.results import CheckerResult
from judging.engine.task import JudgeTask, TestCaseData, read_data
from judging.engine.verdicts import Verdict
from problems.packages.plan import BuiltinChecker, CallingConvention, Checker, CheckerMethod


def get_checker(task: JudgeTask, test_case: TestCaseData) -> Checker:
    return test_case.case.checker or task.problem.plan.checker


def check_output(
    runners: JuryRunnerPool, task: JudgeTask, test_case: TestCaseData, context: CheckerContext
) -> CheckerResult:
    checker = get_checker(task, test_case)
    if test_case.answer is None:
        return CheckerResult(Verdict.AC)
    if isinstance(checker, BuiltinChecker):
        answer = read_data(test_case.answer)
        return run_builtin_checker(context.output, answer, checker, task.options.comparison)
    runner = runners.get_runner(checker)
    call = build_checker_call(runner.spec, task.problem, test_case, context)
    execution = runner.run(call.arguments, **call.job_options)
    return parse_checker_result(runner.spec, execution, test_case.case.points)


def check_failed_run(
    runners: JuryRunnerPool,
    task: JudgeTask,
    test_case: TestCaseData,
    context: CheckerContext,
    failure: CheckerResult,
) -> CheckerResult:
    """Return `failure`, with the share that the checker gives for the output before it, if any."""
    if not _supports_failed_runs(task, get_checker(task, test_case)) or test_case.answer is None:
        return failure
    context = replace(context, failure_verdict=failure.verdict)
    result = check_output(runners, task, test_case, context)
    if result.verdict == Verdict.IE:
        return result
    return replace(failure, share=1 if result.verdict == Verdict.AC else result.share)


def _supports_failed_runs(task: JudgeTask, checker: Checker) -> bool:
    """Return whether `checker` scores the output of a run that failed.

    On DMOJ, `linecount` and Python checkers that set `run_on_error` also score a failed run.
    """
    if isinstance(checker, BuiltinChecker):
        return checker.method == CheckerMethod.LINE_COUNT
    is_python = checker.convention == CallingConvention.PYTHON
    return is_python and b"run_on_error" in read_data(task.problem.files[checker.files[0]])
