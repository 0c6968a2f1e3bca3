"""Judges submissions to classic problems, whose tests are input and output files."""

from contextlib import ExitStack
from dataclasses import replace

from judging.backends.package_cache import load_problem_data
from judging.engine.calibration import CALIBRATION_LIMIT_MS
from judging.engine.interpreters import with_available_interpreter
from judging.engine.judge import judge_task
from judging.engine.languages import LANGUAGES, OUTPUT_ONLY_LANGUAGE
from judging.engine.results import TaskResult
from judging.engine.task import JudgeTask, JuryProgramError, ProblemData, TestCaseData
from judging.engine.verification import ProgramRef, verify_program
from judging.extensions import ProgressReporter
from judging.models import Judgement, Submission
from judging.results import JudgementResult, build_judgement_result
from judging.sandbox import Sandbox
from problems.packages.output_zip import open_output_zip


class ClassicBackend:
    def judge(
        self, sandbox: Sandbox, judgement: Judgement, progress: ProgressReporter
    ) -> JudgementResult:
        if judgement.submission.purpose == Submission.Purpose.VERIFICATION:
            task_result = _run_verification_program(sandbox, judgement, progress)
        else:
            task_result = _run_solution(sandbox, judgement, progress)
        return replace(build_judgement_result(task_result), case_count=judgement.case_count)


def _run_solution(sandbox: Sandbox, judgement: Judgement, progress: ProgressReporter) -> TaskResult:
    submission = judgement.submission
    problem_data, test_cases = _load_test_cases(submission)
    judgement.case_count = len(test_cases)
    is_output_only = submission.language == OUTPUT_ONLY_LANGUAGE
    if problem_data.plan.is_output_only != is_output_only:
        raise JuryProgramError("The problem no longer accepts this kind of submission.")
    language = LANGUAGES.get(submission.language, LANGUAGES["python3"])
    options = submission.problem.judging_options
    task = JudgeTask(language, submission.code, test_cases, options, problem_data)
    with ExitStack() as stack:
        if is_output_only:
            archive = stack.enter_context(submission.artifact.open())
            task = replace(task, submitted_outputs=stack.enter_context(open_output_zip(archive)))
        return judge_task(sandbox, task, progress.report_progress)


def _run_verification_program(
    sandbox: Sandbox, judgement: Judgement, progress: ProgressReporter
) -> TaskResult:
    run = judgement.submission
    verification = run.verification
    assert verification is not None
    problem_data, options = load_problem_data(verification.version), run.problem.judging_options
    plan = with_available_interpreter(problem_data.plan, [run.language])
    if verification.calibration:
        options = replace(options, time_limit_ms=CALIBRATION_LIMIT_MS)
    judgement.version, judgement.case_count = verification.version, len(plan.cases)
    return verify_program(
        sandbox,
        replace(problem_data, plan=plan),
        ProgramRef.parse(run.file_name),
        options,
        progress.report_progress,
        runs_every_test=not verification.calibration,
    )


def _load_test_cases(submission: Submission) -> tuple[ProblemData, list[TestCaseData]]:
    version = submission.problem.version
    problem_data = load_problem_data(version) if version else ProblemData()
    if submission.custom_input is not None:
        custom = TestCaseData(submission.custom_input.encode(), None, always_record_transcript=True)
        return _remove_subtasks(problem_data), [custom]
    if version is None:
        raise LookupError("The problem has no tests.")
    test_cases = problem_data.list_test_cases(version.sample_numbers)
    if not submission.is_test_run:
        return problem_data, test_cases
    samples = [
        replace(test_case, case=replace(test_case.case, subtask=0, is_gate=False))
        for test_case in test_cases
        if test_case.always_record_transcript
    ]
    if not samples:
        raise LookupError("The problem no longer has samples.")
    return _remove_subtasks(problem_data), samples


def _remove_subtasks(problem_data: ProblemData) -> ProblemData:
    return replace(problem_data, plan=replace(problem_data.plan, subtasks=()))
