"""Parses the exit code and output of a checker or an interactor, for each calling convention."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import replace

from common.i18n import gettext_noop
from judging.engine.excerpts import make_excerpt
from judging.engine.jury.calls import (
    KATTIS_FEEDBACK_NAMES,
    PYTHON_RESULT_FILE,
    get_lemon_full_score,
)
from judging.engine.jury.hydro_directives import parse_directives
from judging.engine.results import CheckerResult
from judging.engine.verdicts import Verdict
from judging.sandbox import ExceededLimit, ExecutionResult
from problems.messages import catalog
from problems.packages.plan import CallingConvention, JuryProgram, PointsScale

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
EXCEEDED_LIMIT_DESCRIPTIONS = {
    ExceededLimit.CPU: "exceeded its time limit",
    ExceededLimit.WALL: "exceeded its time limit",
    ExceededLimit.MEMORY: "exceeded its memory limit",
    ExceededLimit.OUTPUT: "exceeded its output limit",
    ExceededLimit.SCRATCH: "exceeded its output limit",
}
# Transcripts store these as plain text, so rewording one leaves old rows untranslated.
CMS_MESSAGES = {
    "translate:success": gettext_noop("The output is right."),
    "translate:wrong": gettext_noop("The output is not right."),
    "translate:partial": gettext_noop("The output is partly right."),
}
SCORE_TOLERANCE = 1e-6  # relative; a score printed with few digits may exceed its maximum
TESTLIB_POINTS_EXIT_CODE = 7
TESTLIB_FORMAT_EXIT_CODES = (2, 4, 8)  # _pe, _dirt and _unexpected_eof
KATTIS_ACCEPTED_EXIT_CODE, KATTIS_WRONG_ANSWER_EXIT_CODE = 42, 43


class CheckerProtocolError(Exception):
    """The program violated its calling convention. The message is a verb phrase."""


def parse_checker_result(
    spec: JuryProgram, execution: ExecutionResult, points: float
) -> CheckerResult:
    """Parse the exit code and output in `execution` by the calling convention of `spec`.

    If the program failed or violated its convention, return IE with a `jury_message`.
    """
    try:
        if execution.exceeded_limit or execution.exit_code < 0:
            raise CheckerProtocolError(describe_failure(execution))
        return PARSERS[spec.convention](execution, points, spec.scale)
    except CheckerProtocolError as error:
        log = make_excerpt(execution.stderr + execution.files.get("feedback/judgemessage.txt", b""))
        jury_message = f"{spec.files[0]} ({spec.convention}) {error}.\n{log}"
        return CheckerResult(Verdict.IE, jury_message=jury_message.strip())


def describe_failure(execution: ExecutionResult) -> str:
    """Return a verb phrase, to follow the program's name."""
    if execution.exceeded_limit:
        return EXCEEDED_LIMIT_DESCRIPTIONS[execution.exceeded_limit]
    if execution.exit_code < 0:
        return f"was killed by signal {-execution.exit_code}"
    return f"returned exit code {execution.exit_code}"


def _join_messages(*streams: bytes) -> str:
    return "\n".join(filter(None, (make_excerpt(stream).strip() for stream in streams)))


def _parse_share(value: str | bytes | float, max_score: float = 1) -> float:
    """Return the score `value` as a fraction of `max_score`."""
    try:
        score = float(value)
    except ValueError:
        raise CheckerProtocolError("gave no score") from None
    if not max_score and score >= 0:  # for a test worth 0 points, any positive score passes
        return float(score > 0)
    if not 0 <= score <= max_score * (1 + SCORE_TOLERANCE):
        raise CheckerProtocolError(
            f"gave the score {score:g}, which is not from 0 to {max_score:g}"
        )
    return 1 if score >= max_score * (1 - SCORE_TOLERANCE) else score / max_score


def _require_exit_code(execution: ExecutionResult, *allowed_codes: int) -> None:
    if execution.exit_code not in allowed_codes:
        raise CheckerProtocolError(describe_failure(execution))


def _search_score(pattern: str, stream: bytes) -> re.Match[str]:
    if match := re.search(pattern, stream.decode(errors="replace"), re.MULTILINE):
        return match
    raise CheckerProtocolError("gave no score")


def _build_passing_result(share: float, message: str, jury_message: str = "") -> CheckerResult:
    """Return a pass, which skips no test and satisfies dependencies even if `share` is 0."""
    if share:
        return CheckerResult.from_share(share, message, jury_message)
    return CheckerResult(Verdict.PAC, 0, message=message, jury_message=jury_message)


def _parse_default(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    _require_exit_code(execution, 0, 1)
    return _parse_hustoj(execution, points, scale)


def _parse_hustoj(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    message = _join_messages(execution.stdout, execution.stderr)
    return CheckerResult.from_share(execution.exit_code == 0, message)


def _parse_testlib(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    message = _join_messages(execution.stdout, execution.stderr)
    # Checked first: the exit code of _pc is its percentage, which may equal any other exit code.
    if match := re.match(rb"partially correct \((\d{1,9})\)", execution.stderr):
        return CheckerResult.from_share(_parse_share(match[1], 100), message)
    if execution.exit_code == TESTLIB_POINTS_EXIT_CODE:
        score = float(_search_score(rf"^points ({NUMBER})", execution.stderr)[1])
        is_fraction = scale == PointsScale.FRACTION_OR_PERCENT and score <= 1
        max_score = points if scale == PointsScale.POINTS else 1 if is_fraction else 100
        if scale == PointsScale.FRACTION_OR_PERCENT:  # Hydro, CMS and Themis count 0 as a failure
            return CheckerResult.from_share(_parse_share(score, max_score), message)
        return _build_passing_result(_parse_share(score, max_score) if max_score else 1, message)
    if execution.exit_code in TESTLIB_FORMAT_EXIT_CODES:
        return CheckerResult(Verdict.WA, note=catalog.OUTPUT_MALFORMED, message=message)
    return _parse_default(execution, points, scale)


def _parse_hydro(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    result = _parse_testlib(execution, points, PointsScale.FRACTION_OR_PERCENT)
    directives = parse_directives(execution.stderr)
    share = float(result.verdict == Verdict.AC) if result.share is None else result.share
    if directives.score is not None and points:
        # Hydro gives each test whole points, so 33 is the full score of a test worth 100 / 3.
        max_points, min_points = math.ceil(points), math.floor(points) or points
        earned_points = _parse_share(directives.score, max_points) * max_points
        share = min(1, round(earned_points / min_points, 9))
    verdict = directives.verdict or result.verdict
    if verdict.is_passing:
        return _build_passing_result(share, result.message)
    # Hydro skips the rest of a `min` subtask only once its score is 0.
    return replace(result, verdict=verdict, share=share or None, continues_subtask=share > 0)


def _parse_coci(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    if execution.exit_code != TESTLIB_POINTS_EXIT_CODE:
        return _parse_testlib(execution, points, scale)
    score, max_score = _search_score(r"^partial (\d+)/([1-9]\d*)", execution.stderr).groups()
    message = _join_messages(execution.stdout, execution.stderr)
    return _build_passing_result(_parse_share(score, float(max_score)), message)


def _parse_peg(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    result = _parse_default(execution, points, scale)
    ratio = re.search(rf"^({NUMBER})\r?\n({NUMBER})\s*$".encode(), execution.stdout, re.MULTILINE)
    if ratio and float(ratio[2]):
        return CheckerResult.from_share(_parse_share(ratio[1], float(ratio[2])), result.message)
    return result


def _parse_cms(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    _require_exit_code(execution, 0)
    message = _join_messages(execution.stderr)
    share = _parse_share(execution.stdout.lstrip().partition(b"\n")[0])
    return CheckerResult.from_share(share, CMS_MESSAGES.get(message, message))


def _parse_themis(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    _require_exit_code(execution, 0)
    earlier_lines, _, last_line = execution.stdout.strip().rpartition(b"\n")
    share = _parse_share(last_line)
    message = _join_messages(earlier_lines, execution.stderr)
    return CheckerResult.from_share(share if share >= SCORE_TOLERANCE else 0, message)


def _parse_lemon(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    _require_exit_code(execution, 0)
    share = _parse_share(execution.files["score"], get_lemon_full_score(points))
    return CheckerResult.from_share(share, _join_messages(execution.files["message"]))


def _parse_syzoj(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    _require_exit_code(execution, 0)
    share = _parse_share(execution.stdout, 100)
    return CheckerResult.from_share(share, _join_messages(execution.stderr))


def _parse_kattis(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    _require_exit_code(execution, KATTIS_ACCEPTED_EXIT_CODE, KATTIS_WRONG_ANSWER_EXIT_CODE)
    judge_message, team_message, score, multiplier = (
        execution.files[f"feedback/{name}.txt"] for name in KATTIS_FEEDBACK_NAMES
    )
    messages = _join_messages(team_message), _join_messages(judge_message)
    share = float(execution.exit_code == KATTIS_ACCEPTED_EXIT_CODE)
    if share and (multiplier.strip() or (points and score.strip())):
        share = _parse_share(multiplier) if multiplier.strip() else _parse_share(score, points)
        return _build_passing_result(share, *messages)
    return CheckerResult.from_share(share, *messages)


def _parse_python(execution: ExecutionResult, points: float, scale: PointsScale) -> CheckerResult:
    _require_exit_code(execution, 0)
    try:
        passed, score, message = json.loads(execution.files[PYTHON_RESULT_FILE])
        message = _join_messages(message.encode(errors="replace"))
    except (ValueError, TypeError, AttributeError):
        raise CheckerProtocolError("exited before `check` had returned") from None
    share = _parse_share(score, points) if points else float(passed)
    if not passed:  # on DMOJ, a failed test can still earn points
        return CheckerResult(Verdict.WA, share, message=message)
    return _build_passing_result(share, message)


PARSERS: dict[CallingConvention, Callable[[ExecutionResult, float, PointsScale], CheckerResult]] = {
    CallingConvention.TESTLIB: _parse_testlib,
    CallingConvention.DEFAULT: _parse_default,
    CallingConvention.PYTHON: _parse_python,
    CallingConvention.CMS: _parse_cms,
    CallingConvention.KATTIS: _parse_kattis,
    CallingConvention.THEMIS: _parse_themis,
    CallingConvention.COCI: _parse_coci,
    CallingConvention.PEG: _parse_peg,
    CallingConvention.HUSTOJ: _parse_hustoj,
    CallingConvention.QDUOJ: _parse_hustoj,
    CallingConvention.LEMON: _parse_lemon,
    CallingConvention.SYZOJ: _parse_syzoj,
    CallingConvention.HYDRO: _parse_hydro,
}
