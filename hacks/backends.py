"""Run one step of a hack on a worker.

Each step runs one program, and is queued as a submission in that program's language. It therefore
reaches a worker that has the language, and a live submission waits for one step at most. The step
submission has no code or data, because its author, the hacker, may read it.
"""

from dataclasses import replace
from pathlib import Path
from shutil import copyfileobj

from django.db.models.fields.files import FieldFile

from common.temporary_files import create_temporary_directory
from hacks.models import CASE_RESULT_ADAPTER, MAX_INPUT_BYTES, Hack
from hacks.policies.eligibility import list_accepted_solutions
from hacks.selectors.fingerprints import compute_fingerprint
from hacks.selectors.steps import HackStep, has_binary_input
from hacks.services.files import HackFieldUpdates, store_file, store_input
from judging.backends.package_cache import load_problem_data
from judging.engine.hacks import (
    InvalidHackError,
    find_valid_subtasks,
    generate_answer,
    get_template_cases,
    judge_single_case,
    normalize_test_data,
    run_generator,
    verify_reference_solution,
)
from judging.engine.interpreters import with_available_interpreter
from judging.engine.languages import LANGUAGES
from judging.engine.task import JudgeTask, TestCaseData
from judging.engine.verdicts import Verdict
from judging.engine.verification import ProgramRef, ProgramRole
from judging.extensions import ProgressReporter
from judging.models import Judgement
from judging.results import JudgementResult
from judging.sandbox import Sandbox
from problems.messages.encoding import encode_message
from problems.models import Problem


class HackStepBackend:
    """Implements `judging.extensions.JudgeBackend`."""

    def judge(
        self, sandbox: Sandbox, judgement: Judgement, progress: ProgressReporter
    ) -> JudgementResult:
        """`advance_hack` applies `details["hack"]`, in the transaction that stores the result."""
        submission = judgement.submission
        hack = Hack.objects.filter(step_submission=submission).first()
        updates: HackFieldUpdates | None = None
        if hack and compute_fingerprint(submission.problem) == hack.fingerprint:
            if hack.steps[0] == HackStep.GENERATE:
                updates = _run_generator_step(sandbox, hack, submission.problem)
            else:
                updates = _run_test_step(sandbox, hack, submission.problem, submission.language)
        # The target's own verdict, so that the runner retries a failure after a host stall.
        verdict = (updates or {}).get("case_row", {}).get("verdict", Verdict.AC)
        return JudgementResult(Verdict(verdict), details={"cases": [], "hack": updates})


def _run_generator_step(sandbox: Sandbox, hack: Hack, problem: Problem) -> HackFieldUpdates:
    language = LANGUAGES[hack.generator_language]
    try:
        generated_input = run_generator(
            sandbox, language, hack.generator_source, max_bytes=MAX_INPUT_BYTES
        )
        return store_input(
            generated_input if has_binary_input(problem) else normalize_test_data(generated_input)
        )
    except (InvalidHackError, UnicodeError) as error:
        return {"outcome": Hack.Outcome.GENERATOR_FAILED, "reason": encode_message(str(error))}


def _run_test_step(
    sandbox: Sandbox, hack: Hack, problem: Problem, language: str
) -> HackFieldUpdates:
    assert problem.version is not None
    problem_data, options, step = (
        load_problem_data(problem.version),
        problem.judging_options,
        hack.steps[0],
    )
    problem_data = replace(
        problem_data, plan=with_available_interpreter(problem_data.plan, [language])
    )
    template_case = get_template_cases(problem_data.plan)[hack.subtasks[0]]
    with create_temporary_directory() as directory:
        input_path = _download_file(hack.input, Path(directory, "input"))
        answer_path = (
            _download_file(hack.answer, Path(directory, "answer")) if hack.answer else None
        )
        test_case = TestCaseData(
            input_path,
            answer_path,
            replace(template_case, is_gate=False),
            always_record_transcript=True,
        )
        if step == HackStep.ANSWER:
            model_solution = list_accepted_solutions(problem_data.plan)[0]
            return {
                "answer": store_file(
                    generate_answer(sandbox, problem_data, model_solution, test_case, options)
                )
            }
        if step == HackStep.TARGET:
            task = JudgeTask(
                LANGUAGES[hack.target.language],
                hack.target.code,
                [test_case],
                options,
                problem_data,
            )
            case_result = judge_single_case(sandbox, task)
            updates = {"case_row": CASE_RESULT_ADAPTER.dump_python(case_result, mode="json")}
            has_passed = case_result.verdict == Verdict.AC
            return updates | ({"outcome": Hack.Outcome.UNSUCCESSFUL} if has_passed else {})
        if (program_ref := ProgramRef.parse(step)).role == ProgramRole.SOLUTION:
            verify_reference_solution(sandbox, problem_data, program_ref, test_case, options)
            return {}
        try:
            validator = problem_data.plan.validators[program_ref.position]
            return {
                "subtasks": find_valid_subtasks(
                    sandbox, problem_data, validator, input_path, hack.subtasks
                )
            }
        except InvalidHackError as error:
            return {"outcome": Hack.Outcome.INVALID, "reason": encode_message(str(error))}


def _download_file(file: FieldFile, path: Path) -> Path:
    with file.open() as source, path.open("wb") as destination:
        copyfileobj(source, destination)
    return path
