"""The problem editor's Verify tab: a matrix of the problem's programs and its tests."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_http_methods, require_safe

from common.admin.object_tabs import ObjectRoute, ObjectTabsAdmin
from common.pagination import get_page
from judging.engine.calibration import CALIBRATION_LIMIT_MS
from judging.engine.results import CaseResult
from judging.engine.verdicts import Verdict
from judging.engine.verification import ProgramRef, ProgramRole
from judging.models import Submission, Verification
from judging.selectors.verifications import (
    describe_verification_run,
    get_verification_error,
    list_verification_runs,
)
from judging.services.verifications import start_verification
from problems.admin.pages import EDITOR_PAGES, require_local_problem
from problems.models import Problem
from problems.services.data_encoding import record_test_data_encodings

# A correct solution that needs more of the time limit than this may fail on a busy host.
NEAR_TIME_LIMIT_RATIO = 0.5


@dataclass(frozen=True)
class ProgramColumn:
    run: Submission
    name: str
    expected: str
    error: str
    role: ProgramRole
    cases: list[CaseResult]


class MatrixCell(NamedTuple):
    css_class: str = ""
    text: str = ""
    tooltip: str = ""


class VerificationTabMixin(ObjectTabsAdmin):
    def get_object_routes(self) -> list[ObjectRoute]:
        return [
            *super().get_object_routes(),
            ObjectRoute("verify/", verification_view, "verify"),
            ObjectRoute("verify/status/", verification_status_view, "status"),
        ]


@require_local_problem
@require_http_methods(["GET", "HEAD", "POST"])
def verification_view(request: HttpRequest, problem: Problem) -> HttpResponse:
    if request.method == "POST":
        if problem.version:
            record_test_data_encodings(problem.version)
        if not start_verification(problem):
            message = _("This problem has no validators or reference solutions to run.")
            messages.warning(request, message)
        return redirect(EDITOR_PAGES.get_url("verify", problem))
    verification = Verification.objects.filter(problem=problem).select_related("version").first()
    context = _build_matrix_context(request, verification) if verification else {}
    return EDITOR_PAGES.render(
        request, problem, "admin/judging/verification_tab.html", title=_("Verify"), **context
    )


@require_local_problem
@require_safe
def verification_status_view(request: HttpRequest, problem: Problem) -> HttpResponse:
    return render(request, "admin/judging/verification_status.html", {"problem": problem})


def _build_matrix_context(request: HttpRequest, verification: Verification) -> dict[str, Any]:
    columns = [_build_column(verification, run) for run in list_verification_runs(verification)]
    context: dict[str, Any] = {"verification": verification, "columns": columns}
    if not verification.is_classic:
        return context
    matrix_columns = [column for column in columns if column.role != ProgramRole.JURY]
    is_calibration = verification.calibration
    time_limit_ms = CALIBRATION_LIMIT_MS if is_calibration else verification.problem.time_limit_ms
    test_cases = verification.version.plan.cases
    indexes: Any = range(len(test_cases))
    if "unexpected" in request.GET:
        indexes = _list_unexpected_indexes(matrix_columns)
    page = get_page(request, indexes)
    rows = [
        (
            index + 1,
            test_cases[index],
            [_build_cell(column, index, time_limit_ms) for column in matrix_columns],
        )
        for index in page
    ]
    return context | {
        "time_limit_ms": time_limit_ms,
        "near_limit_ms": round(NEAR_TIME_LIMIT_RATIO * time_limit_ms),
        "matrix_columns": matrix_columns,
        "page": page,
        "rows": rows,
    }


def _build_column(verification: Verification, run: Submission) -> ProgramColumn:
    name, expected = describe_verification_run(verification, run)
    role = ProgramRef.parse(run.file_name).role if verification.is_classic else ProgramRole.SOLUTION
    error = get_verification_error(verification, run)
    return ProgramColumn(run, name, expected, error, role, run.current_judgement.cases)


def _list_unexpected_indexes(columns: list[ProgramColumn]) -> list[int]:
    """Return the indexes of the tests failed by programs whose result is not the expected one."""
    return sorted(
        {
            index
            for column in columns
            if column.error
            for index, case in enumerate(column.cases)
            if case.verdict != Verdict.AC
        }
    )


def _build_cell(column: ProgramColumn, index: int, time_limit_ms: int) -> MatrixCell:
    if index >= len(column.cases):
        return MatrixCell()
    case = column.cases[index]
    if column.role == ProgramRole.VALIDATOR:
        is_valid = case.verdict == Verdict.AC
        text = pgettext("input", "valid") if is_valid else pgettext("input", "invalid")
        return MatrixCell(case.verdict, text, case.note)
    is_near_limit = case.verdict.is_passing and case.time_ms > NEAR_TIME_LIMIT_RATIO * time_limit_ms
    checker_message = case.transcript.message if case.transcript else ""
    return MatrixCell(
        "near-limit" if is_near_limit else case.verdict,
        f"{case.verdict} {case.time_ms} ms",
        checker_message or case.note,
    )
