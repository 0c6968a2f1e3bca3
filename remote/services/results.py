from typing import Any

from judging.engine.results import FULL_SCORE
from judging.engine.verdicts import Verdict
from judging.evaluation.details import get_first_failure
from judging.evaluation.full_score import TEN_POINTS, ScoredRun, is_scored_out_of_ten
from judging.evaluation.results import compute_credit
from judging.results import JudgementResult
from remote.models import RemoteProblem
from remote.protocols.interface import RemoteResult


def convert_remote_result(result: RemoteResult, remote_problem: RemoteProblem) -> JudgementResult:
    """Derive the verdict and the credit from the score, if the site did not return them."""
    details = {"cases": result.cases} | ({"subtasks": result.subtasks} if result.subtasks else {})
    full_score = _get_full_score(result, remote_problem)
    verdict = result.verdict or (
        Verdict.AC if result.score >= full_score else get_first_failure(details) or Verdict.WA
    )
    credit = compute_credit(result.score, full_score) if result.credit is None else result.credit
    credit = FULL_SCORE if verdict == Verdict.AC else min(credit, FULL_SCORE)
    return JudgementResult(
        Verdict.WA if verdict == Verdict.SC else verdict,
        score=result.score,
        credit=credit,
        time_ms=result.time_ms,
        memory_kb=result.memory_kb,
        note=result.note,
        compile_log=result.compile_log,
        case_count=len(result.cases),
        details=details,
        public_details=details,
        subtask_rows=_build_subtask_rows(result, credit),
    )


def _get_full_score(result: RemoteResult, remote_problem: RemoteProblem) -> int:
    """Return the full score in hundredths: `remote_problem.full_score`, or an inferred 10 points.

    The default of 100 points is overridden if the hidden cases show a scale of 10.
    """
    full_score = remote_problem.full_score * 100
    run = ScoredRun(result.score, result.cases, call_count=0)
    can_infer = full_score == FULL_SCORE and any(case["hidden"] for case in result.cases)
    return TEN_POINTS if can_infer and is_scored_out_of_ten(run) else full_score


def _build_subtask_rows(result: RemoteResult, credit: int) -> list[dict[str, Any]]:
    """Add a row for the tests outside any subtask, so that the rows sum to the total."""
    extra_points = sum(case.get("points", 0) for case in result.cases if not case.get("subtask"))
    if not (result.subtasks and extra_points):
        return result.subtasks
    points, earned = (sum(row[key] for row in result.subtasks) for key in ("points", "earned"))
    extra_earned = credit / FULL_SCORE * (points + extra_points) - earned
    return [*result.subtasks, {"name": "", "points": extra_points, "earned": max(0, extra_earned)}]
