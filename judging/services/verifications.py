"""Verifies a problem: queues its validators and reference solutions, and checks their results."""

import uuid
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from django.core.files import File
from django.db import transaction
from django.utils import translation

from accounts.policies import is_setter
from common.diagnostics import PackageError
from common.encoding import decode_text
from common.temporary_files import create_temporary_file
from judging.engine.calibration import Timing, derive_time_limit_ms, list_calibration_programs
from judging.engine.interpreters import CPYTHON, PYPY, with_available_interpreter
from judging.engine.languages import LANGUAGES
from judging.engine.verdicts import Verdict
from judging.engine.verification import (
    ProgramRef,
    ProgramRole,
    list_program_refs,
    needs_cpython_retry,
)
from judging.models import Judgement, Submission, Verification
from judging.selectors.languages import get_available_language_keys
from judging.selectors.verifications import (
    build_run_result,
    get_verification_error,
    list_verification_runs,
)
from judging.services.queue import enqueue_submission
from problems.models import Problem
from problems.packages.bundles.solutions import read_bundle_solutions
from problems.packages.files import PackageFiles
from problems.packages.limits import MAX_SOURCE_BYTES
from problems.packages.parsed_package import TimeLimitCalibration
from problems.selectors.files import open_version_files
from problems.services.versions import create_version, lock_current_version


def start_verification(
    problem: Problem, *, calibration: TimeLimitCalibration | None = None
) -> Verification | None:
    """Replace the problem's verification. Return None if it has no programs to run."""
    problem.refresh_from_db()
    if (version := problem.version) is None:
        return None
    verification = Verification(
        problem=problem, version=version, calibration=calibration and asdict(calibration)
    )
    build_runs = _build_bundle_runs if problem.is_bundle else _build_classic_runs
    runs: list[Submission] = []
    try:
        # Errors are stored, so they must not be translated.
        with translation.override(None), open_version_files(version) as files:
            runs += build_runs(verification, files)
    except PackageError as error:
        verification.errors += map(str, error.diagnostics)
    with transaction.atomic():
        current_version = lock_current_version(problem)
        if current_version is None or current_version.digest != version.digest:
            return None  # the request that saved the newer version starts its own verification
        Verification.objects.filter(problem=problem).delete()
        if not (runs or verification.errors):
            return None
        verification.save()
        for run in runs:
            run.purpose, run.verification = Submission.Purpose.VERIFICATION, verification
            run.problem, run.user = problem, problem.owner
            run.save()
            enqueue_submission(run)
        _finish_verification_if_complete(verification)
    return verification


def restart_verification(problem: Problem, calibration: TimeLimitCalibration | None) -> None:
    """Delete the outdated verification, and start another after the commit."""
    if outdated := Verification.objects.filter(problem=problem).first():
        # An unfinished calibration carries over, unless the setter has set a time limit since.
        if (
            outdated.calibration
            and outdated.version.field_snapshot["time_limit_ms"] == problem.time_limit_ms
        ):
            calibration = calibration or TimeLimitCalibration(**outdated.calibration)
        outdated.delete()
    # Saving a problem must not let a student bypass the rate limit, nor spend LLM tokens.
    if is_setter(problem.owner) and not (problem.is_bundle and problem.evaluation.uses_llm):
        start = partial(start_verification, Problem(pk=problem.pk), calibration=calibration)
        transaction.on_commit(start, robust=True)


def advance_verification(verification_id: int, finished_run_id: int) -> None:
    verification = Verification.objects.get(pk=verification_id)
    _retry_on_cpython(verification, Submission.all_objects.get(pk=finished_run_id))
    _finish_verification_if_complete(verification)


def _build_classic_runs(verification: Verification, files: PackageFiles) -> Iterator[Submission]:
    available_keys = get_available_language_keys() or LANGUAGES.keys()
    plan = with_available_interpreter(verification.version.plan, available_keys)
    if verification.calibration:
        programs = list_calibration_programs(verification.version.plan, available_keys)
    else:
        programs = list_program_refs(plan)
    for program in programs:
        name, language_key = program.get_file_and_language(plan)
        if language_key not in available_keys:
            label = LANGUAGES[language_key].label
            verification.errors.append(f"{name} was not run, because no worker supports {label}.")
            continue
        code = decode_text(files[name].read(2 * MAX_SOURCE_BYTES)) or ""
        yield Submission(language=language_key, file_name=str(program), code=code)


def _build_bundle_runs(verification: Verification, files: PackageFiles) -> Iterator[Submission]:
    for solution in read_bundle_solutions(files):
        file_name = f"{solution.name} {solution.expectation}"[:255]
        run = Submission(language="python3", file_name=file_name)
        if verification.problem.evaluation.accepts_artifacts:
            with create_temporary_file() as file:
                solution.write_artifact(file)
                run.artifact.save(f"artifacts/{uuid.uuid4()}.zip", File(file), save=False)
        else:
            run.code = solution.read_code()
        yield run


def _retry_on_cpython(verification: Verification, run: Submission) -> None:
    """Queue `run` again on CPython if PyPy could not run it."""
    if run.language != PYPY or CPYTHON not in get_available_language_keys():
        return
    program, result = ProgramRef.parse(run.file_name), build_run_result(verification, run)
    # A run that no worker could judge has no case results.
    is_unjudged = (
        program.role == ProgramRole.SOLUTION and run.current_judgement.verdict == Verdict.IE
    )
    if is_unjudged or needs_cpython_retry(verification.version.plan, program, run.language, result):
        run.language = CPYTHON
        run.save(update_fields=["language"])
        enqueue_submission(run)


def _finish_verification_if_complete(verification: Verification) -> None:
    judgements = Judgement.objects.filter(submission__verification=verification)
    if judgements.exclude(state=Judgement.State.DONE).exists():
        return
    runs = list_verification_runs(verification)
    # One broken solution must not prevent calibration. The next verification reports it.
    if verification.calibration and (time_limit_ms := _derive_time_limit_ms(verification, runs)):
        _apply_calibrated_time_limit(verification, time_limit_ms)
        return
    run_errors = filter(None, (get_verification_error(verification, run) for run in runs))
    verification.errors = list(dict.fromkeys([*run_errors, *verification.errors]))
    verification.state = (
        Verification.State.FAILED if verification.errors else Verification.State.PASSED
    )
    verification.save()


def _derive_time_limit_ms(verification: Verification, runs: list[Submission]) -> int | None:
    assert verification.calibration is not None
    timings = (
        Timing(
            verification.version.plan.solutions[ProgramRef.parse(run.file_name).position],
            run.language,
            run.current_judgement.verdict,
            run.current_judgement.time_ms or 0,
        )
        for run in runs
    )
    return derive_time_limit_ms(TimeLimitCalibration(**verification.calibration), timings)


def _apply_calibrated_time_limit(verification: Verification, time_limit_ms: int) -> None:
    """Set the problem's time limit to `time_limit_ms`, and start a full verification.

    If the limit changes, `create_version` starts the verification by sending `judging_changed`.
    """
    problem = Problem.objects.get(pk=verification.problem_id)
    verification.delete()
    if time_limit_ms == problem.time_limit_ms:
        transaction.on_commit(partial(start_verification, problem), robust=True)
        return
    problem.time_limit_ms = time_limit_ms
    problem.save(update_fields=["time_limit_ms"])
    create_version(problem, author=None, note="Set the time limit from the accepted solutions")
