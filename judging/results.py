"""The result that a judge backend returns. This module does not import Django."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from judging.engine.results import CaseResult, TaskResult
from judging.engine.scoring import build_subtask_rows, compute_score
from judging.engine.verdicts import Verdict

CASE_RESULTS_ADAPTER = TypeAdapter(list[CaseResult])


@dataclass(frozen=True)
class JudgementResult:
    """Each attribute is stored in the `Judgement` field of the same name."""

    verdict: Verdict
    has_error: bool = False
    score: int = 0
    credit: int = 0
    time_ms: int | None = None
    memory_kb: int | None = None
    note: str = ""
    compile_log: str = ""
    internal_error: str = ""
    evaluator_log: str = ""
    case_count: int = 0
    case_rows: list[dict[str, Any]] = field(default_factory=list)
    subtask_rows: list[dict[str, Any]] = field(default_factory=list)
    details: dict[str, Any] | None = None
    public_details: dict[str, Any] | None = None

    def get_fields(self) -> dict[str, Any]:
        # Not `asdict`, which would deep-copy every row.
        return dict(vars(self))


def build_judgement_result(task_result: TaskResult) -> JudgementResult:
    score = compute_score(task_result)
    return JudgementResult(
        task_result.verdict,
        score=score,
        credit=score,
        time_ms=task_result.time_ms,
        memory_kb=task_result.memory_kb,
        compile_log=task_result.compile_log,
        case_count=len(task_result.cases),
        case_rows=serialize_case_results(task_result.cases),
        subtask_rows=build_subtask_rows(task_result),
    )


def build_internal_error_result(internal_error: str) -> JudgementResult:
    return JudgementResult(Verdict.IE, has_error=True, internal_error=internal_error)


def serialize_case_results(case_results: Iterable[CaseResult]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = CASE_RESULTS_ADAPTER.dump_python(list(case_results), mode="json")
    return rows
