"""Restricts a test run to its visible cases, for an activity that limits attempts."""

from dataclasses import replace

from judging.engine.verdicts import VERDICT_BY_STATUS, Verdict
from judging.evaluation.details import Details
from judging.evaluation.results import EvaluationResult
from problems.messages import catalog

VISIBLE_ONLY_KEY = "visible_cases_only"
# Resource usage and the script's totals also depend on the hidden cases.
CASE_FIELDS = (
    *("case_id", "status", "hidden", "visibility"),
    *("input", "expected_output", "actual_output", "message"),
)


def restrict_to_visible_cases(result: EvaluationResult) -> EvaluationResult:
    """Return a result whose public fields depend on no hidden case. Editors keep `details`."""
    cases = [_restrict_case(case) for case in result.public_details["cases"] if not case["hidden"]]
    restricted = EvaluationResult(
        _get_verdict(cases),
        has_error=False,
        note="" if cases else catalog.NO_VISIBLE_CASES,
        compile_log=result.compile_log,
        public_details={"cases": cases, VISIBLE_ONLY_KEY: True},
        internal_error=result.internal_error,
        evaluator_log=result.evaluator_log,
        details=result.details,
    )
    if result.verdict == Verdict.CE or (result.failed_to_start and not cases):
        note = result.note or result.public_details.get("message", "")
        return replace(restricted, verdict=result.verdict, has_error=result.has_error, note=note)
    return restricted


def _restrict_case(case: Details) -> Details:
    restricted = {name: case[name] for name in CASE_FIELDS if name in case}
    if VERDICT_BY_STATUS.get(case["status"]) == Verdict.AC:
        # Whether `build_public_details` withholds this message depends on the hidden cases.
        restricted.pop("message", None)
    return restricted


def _get_verdict(cases: list[Details]) -> Verdict:
    verdicts = [VERDICT_BY_STATUS.get(case["status"], Verdict.WA) for case in cases]
    failures = (verdict for verdict in verdicts if verdict != Verdict.AC)
    return next(failures, Verdict.AC) if cases else Verdict.SC
