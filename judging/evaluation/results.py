"""Evaluates a solution, and derives its verdict, its score and the text that each reader gets."""

import builtins
import shlex
from dataclasses import dataclass, field, replace
from functools import partial

from common.i18n import gettext_noop
from judging.engine.excerpts import make_excerpt
from judging.engine.results import FULL_SCORE
from judging.engine.verdicts import VERDICT_BY_STATUS, Verdict
from judging.evaluation.details import (
    Details,
    build_editor_details,
    build_public_details,
    get_first_failure,
)
from judging.evaluation.execution import (
    MAX_TIME_MS,
    EvaluationRequest,
    EvaluationRun,
    PackedSolution,
    run_evaluation,
)
from judging.evaluation.file_stream import read_stream_member
from judging.evaluation.full_score import AmbiguousFullScoreError, ScoredRun, infer_full_score
from judging.evaluation.journal import JournalEvent
from judging.evaluation.leak_detection import LeakDetector
from judging.evaluation.payload import (
    RESULT_MARKER,
    MalformedPayloadError,
    ResultPayload,
    find_payload,
)
from judging.sandbox import MB, ExceededLimit, Sandbox
from judging.sandbox.jobs import WORKSPACE_DIR
from problems.messages import catalog

ERROR_STATUSES = (
    "error",
    "SystemError",
    "RuntimeError",
    "TimeLimitExceeded",
    "MemoryLimitExceeded",
)
STARTUP_ERROR_EVENTS = ("load_failed", "function_not_found")
SOLUTION_ERROR_EVENTS = (
    *STARTUP_ERROR_EVENTS,
    *("timeout", "exception", "value_rejected", "disconnected"),
)
SCRIPT_LIMIT_ERRORS = {
    ExceededLimit.CPU: gettext_noop("The script ran out of time."),
    ExceededLimit.WALL: gettext_noop("The script ran out of time."),
    ExceededLimit.MEMORY: gettext_noop("The script ran out of memory."),
    ExceededLimit.OUTPUT: gettext_noop("The script printed too much."),
    ExceededLimit.SCRATCH: gettext_noop("The script ran out of disk space."),
}
# By whether the line number is known, and whether the exception was raised on import.
EXCEPTION_NOTES = {
    (False, False): catalog.EXCEPTION_RAISED,
    (False, True): catalog.EXCEPTION_ON_IMPORT,
    (True, False): catalog.EXCEPTION_AT_LINE,
    (True, True): catalog.EXCEPTION_AT_LINE_ON_IMPORT,
}


@dataclass(frozen=True)
class EvaluationResult:
    verdict: Verdict
    has_error: bool = True  # the API's `error` status: the script reported no result, or an error
    score: int = 0  # as the script reported it, in hundredths of a point
    credit: int = 0  # the fraction of the full score, in hundredths of a percent
    time_ms: int = 0
    memory_kb: int | None = None
    failed_to_start: bool = False  # the solution did not load or lacks a function; not stored
    # Visible to the student.
    note: str = ""
    compile_log: str = ""
    public_details: Details = field(default_factory=lambda: {"cases": []})
    # Visible only to the problem's editors.
    internal_error: str = ""
    evaluator_log: str = ""
    details: Details = field(default_factory=lambda: {"cases": []})


def evaluate_solution(sandbox: Sandbox, request: EvaluationRequest) -> EvaluationResult:
    """Raise SandboxError if the sandbox fails. The caller may then retry."""
    run = run_evaluation(sandbox, request)
    first_error = run.journal.find_event(*SOLUTION_ERROR_EVENTS)
    return replace(
        _build_result(run, request),
        time_ms=round(run.journal.call_time_us / 1000),
        memory_kb=run.solution.memory_kb if run.solution else None,
        failed_to_start=first_error is not None and first_error.name in STARTUP_ERROR_EVENTS,
        compile_log=run.syntax_error,
        evaluator_log=_build_evaluator_log(run),
    )


def _build_result(run: EvaluationRun, request: EvaluationRequest) -> EvaluationResult:
    config = request.config.runtime_config
    # The provider is responsible for a timeout if it used more than half of the time.
    stall_timeout_s = min(config.solution.call_timeout_ms, config.evaluator.time_limit_ms) / 2000
    if request.gateway and (failure := request.gateway.get_failure(stall_timeout_s)):
        return EvaluationResult(Verdict.IE, note=failure.note, internal_error=failure.cause)
    try:
        payload = _find_trusted_payload(run)
    except MalformedPayloadError as error:
        return EvaluationResult(Verdict.IE, internal_error=str(error))
    solution_failure = _classify_solution_failure(run, request.solution)
    if payload is None:
        return _build_result_without_payload(run, solution_failure, config.evaluator.time_limit_ms)
    return _build_result_from_payload(run, request, payload, solution_failure)


def _build_result_from_payload(
    run: EvaluationRun,
    request: EvaluationRequest,
    payload: ResultPayload,
    solution_failure: EvaluationResult | None,
) -> EvaluationResult:
    details = build_editor_details(payload.details)
    try:
        full_score = _get_full_score(request, run, payload, details)
    except AmbiguousFullScoreError as error:
        return EvaluationResult(Verdict.IE, internal_error=str(error), details=details)
    case_verdict = get_first_failure(details)
    # A failed case overrides an inferred full score: the solution cannot get full credit.
    is_capped = bool(not request.config.full_score and full_score < FULL_SCORE and case_verdict)
    is_solved = payload.status == "Accepted" or (
        payload.status is None and payload.score >= full_score and not is_capped
    )
    if is_solved:
        verdict, credit = Verdict.AC, FULL_SCORE
    else:
        verdict = _choose_failure_verdict(payload, case_verdict, solution_failure)
        credit = min(compute_credit(payload.score, full_score), FULL_SCORE - is_capped)
    return EvaluationResult(
        verdict,
        has_error=payload.status in ERROR_STATUSES,
        score=payload.score,
        credit=credit,
        note=solution_failure.note if solution_failure and not is_solved else "",
        internal_error=f"The script reported {payload.status}." if verdict == Verdict.IE else "",
        details=details,
        public_details=build_public_details(details, run.journal, is_solved=is_solved),
    )


def _get_full_score(
    request: EvaluationRequest, run: EvaluationRun, payload: ResultPayload, details: Details
) -> int:
    if configured_points := request.config.full_score:
        return configured_points * 100
    if payload.score in (0, FULL_SCORE) or payload.status == "Accepted":
        return FULL_SCORE
    command = shlex.split(request.config.runtime_config.evaluator.command)
    script_name = command[-1].removeprefix(f"{WORKSPACE_DIR}/")
    first_error = run.journal.find_event(*SOLUTION_ERROR_EVENTS)
    has_error = payload.status is not None or first_error is not None
    return infer_full_score(
        ScoredRun(payload.score, details["cases"], len(run.journal.call_arguments), has_error),
        script_name,
        partial(read_stream_member, request.package_stream),
        request.has_stored_score_above,
    )


def compute_credit(score: int, full_score: int) -> int:
    """Return `score / full_score` in hundredths of a percent, rounded half up and at most 100%."""
    return min((2 * score * FULL_SCORE + full_score) // (2 * full_score), FULL_SCORE)


def _find_trusted_payload(run: EvaluationRun) -> ResultPayload | None:
    if payload := find_payload(run.evaluator.stdout, run.secret_marker):
        return payload
    # A script may build the public marker at run time. A solution can do the same through a script
    # that prints its values, so accept that marker only if the solution cannot have forged it.
    if not run.journal.call_arguments or (
        run.evaluator.succeeded and not LeakDetector(run.journal).may_contain("score")
    ):
        return find_payload(run.evaluator.stdout, RESULT_MARKER)
    return None


def _choose_failure_verdict(
    payload: ResultPayload, case_verdict: Verdict | None, solution_failure: EvaluationResult | None
) -> Verdict:
    observed_verdict = solution_failure.verdict if solution_failure else None
    if observed_verdict in (Verdict.CE, Verdict.MLE):  # a script cannot detect these
        return observed_verdict
    if payload.status in ("error", "SystemError"):
        return observed_verdict or Verdict.IE
    # Many scripts report every failure as WA, so any more specific verdict takes precedence.
    candidates = VERDICT_BY_STATUS.get(payload.status or ""), case_verdict, observed_verdict
    return next(
        (verdict for verdict in candidates if verdict and verdict != Verdict.WA), Verdict.WA
    )


def _build_result_without_payload(
    run: EvaluationRun, solution_failure: EvaluationResult | None, time_limit_ms: int
) -> EvaluationResult:
    journal, exceeded_limit = run.journal, run.evaluator.exceeded_limit
    uncaught = journal.find_event("uncaught")
    if uncaught and uncaught.scores_zero:
        details = {
            "cases": [],
            "message": _describe_missing_function(uncaught),
            "error_code": "function_not_found",
            "function": uncaught.function,
        }
        return EvaluationResult(
            Verdict.WA, has_error=False, details=details, public_details=details
        )
    if solution_failure and solution_failure.verdict in (Verdict.CE, Verdict.MLE):
        return solution_failure
    if journal.find_event("timeout"):
        return EvaluationResult(Verdict.TLE, note=catalog.CALL_TIMEOUT)
    has_timed_out = exceeded_limit in (ExceededLimit.WALL, ExceededLimit.CPU)
    was_mostly_in_calls = journal.call_time_us / 1000 > min(time_limit_ms, MAX_TIME_MS) / 2
    if has_timed_out and (journal.ended_during_call or was_mostly_in_calls):
        return EvaluationResult(Verdict.TLE, note=catalog.TOTAL_CALL_TIMEOUT)
    if exceeded_limit:
        return EvaluationResult(Verdict.IE, internal_error=SCRIPT_LIMIT_ERRORS[exceeded_limit])
    if solution_failure and (uncaught is None or uncaught.from_solution):
        return solution_failure
    error = f"The script exited with code {run.evaluator.exit_code}, and printed no result."
    return EvaluationResult(Verdict.IE, internal_error=error)


def _classify_solution_failure(
    run: EvaluationRun, solution: PackedSolution
) -> EvaluationResult | None:
    """Return the solution's first failure. Its note contains no text that the solution controls."""
    if run.syntax_error:
        return EvaluationResult(Verdict.CE)
    match run.solution and run.solution.exceeded_limit:
        case ExceededLimit.MEMORY:
            return EvaluationResult(Verdict.MLE)
        case ExceededLimit.SCRATCH | ExceededLimit.OUTPUT:
            return EvaluationResult(Verdict.OLE, note=catalog.SOLUTION_DIRECTORIES_FULL)
    match event := run.journal.find_event(*SOLUTION_ERROR_EVENTS):
        case None:
            return None
        case JournalEvent(name="timeout"):
            return EvaluationResult(Verdict.TLE, note=catalog.CALL_TIMEOUT)
        case JournalEvent(name="function_not_found"):
            return EvaluationResult(Verdict.WA, note=_describe_missing_function(event))
        case JournalEvent(name="value_rejected"):
            return EvaluationResult(Verdict.RE, note=catalog.RETURN_VALUE_REJECTED)
        case JournalEvent(name="disconnected"):
            return EvaluationResult(Verdict.RE, note=catalog.SOLUTION_PROCESS_EXITED)
        case _:
            verdict = Verdict.MLE if event.type == "MemoryError" else Verdict.RE
            return EvaluationResult(verdict, note=_describe_exception(event, solution))


def _describe_missing_function(event: JournalEvent) -> str:
    name = make_excerpt(event.function.encode(), 100)
    return catalog.FUNCTION_NOT_FOUND.with_parameters(name=name)


def _describe_exception(event: JournalEvent, solution: PackedSolution) -> str:
    """Report only a built-in type and an existing line. Others could encode a hidden input."""
    error_type = getattr(builtins, event.type, None)
    is_builtin = isinstance(error_type, type) and issubclass(error_type, BaseException)
    line_number = int(event.line) if event.line.isdecimal() else 0
    has_line = 1 <= line_number <= solution.source.count(b"\n") + 1
    return EXCEPTION_NOTES[has_line, event.name == "load_failed"].with_parameters(
        error=event.type if is_builtin else "An exception",
        line=line_number,
        file=solution.entry_point,
    )


def _build_evaluator_log(run: EvaluationRun) -> str:
    stdout, stderr = (
        make_excerpt(stream[-MB:], MB) for stream in (run.evaluator.stdout, run.evaluator.stderr)
    )
    log = f"{stdout}\n--- STDERR ---\n{stderr}" if stderr else stdout
    return log.replace(run.secret_marker, RESULT_MARKER)
