"""Scores an imported test plan, for comparison with another judge's rules."""

from judging.engine.results import CaseResult, TaskResult
from judging.engine.scoring import compute_score
from judging.engine.verdicts import Verdict

AGGREGATOR_BY_NAME = {
    "sum": sum,
    "min": min,
    "max": max,
    "avg": lambda scores: sum(scores) / len(scores),
}


def compute_score_fraction(plan, passed):
    """`passed` maps each input name to whether that test passed."""
    cases = [
        CaseResult(
            Verdict.AC if passed[case.input] else Verdict.WA,
            case.points,
            time_ms=0,
            memory_kb=0,
            subtask=case.subtask,
            is_gate=case.is_gate,
        )
        for case in plan.cases
    ]
    return compute_score(TaskResult(cases, subtasks=plan.subtasks)) / 10_000
