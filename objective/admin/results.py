"""The Results and Analysis tabs, and their exports."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.utils.translation import gettext as _

from accounts.models import Viewer
from common.jinja import render_fragment
from common.pagination import PAGE_SIZE
from common.spreadsheets.responses import build_download_response
from objective.selectors.analysis import compute_question_stats
from objective.selectors.exports import iter_analysis_rows, iter_answer_rows, iter_score_rows
from objective.selectors.results import PaperResults, sort_by_student_name
from objective.selectors.scores import AttemptSummary
from objective.selectors.student_names import apply_visible_names
from objective.services.regrades import is_regrade_needed
from objective.services.versions import get_or_create_current_version
from problems.models import Problem

from .pages import PAPER_PAGES

BAR_WIDTH, MAX_BAR_HEIGHT = 60, 120  # in the units of the histogram's viewBox


class HistogramBar(NamedTuple):
    label: str
    student_count: int
    x: int
    y: int
    height: int


def results_grid(request: HttpRequest, paper: Problem) -> HttpResponse:
    results = _load_results_with_names(paper, request.user)
    search_term = request.GET.get("q", "").strip().casefold()
    attempts = sort_by_student_name(
        [attempt for attempt in results.attempts if search_term in attempt.student_name.casefold()]
    )
    if request.GET.get("order") == "score":
        attempts.sort(key=lambda attempt: -attempt.score)
    page = Paginator(attempts, PAGE_SIZE).get_page(request.GET.get("page"))
    return PAPER_PAGES.render(
        request,
        paper,
        "admin/objective/results.html",
        title=_("Results"),
        results=results,
        page=page,
        rows_html=_render_grid_rows(paper, results, page),
        is_regrade_needed=is_regrade_needed(paper),
    )


def _render_grid_rows(
    paper: Problem, results: PaperResults, attempts: Iterable[AttemptSummary]
) -> str:
    """Render a row of the results grid for each of `attempts`.

    A page has up to 100,000 cells but few distinct ones, so each is rendered only once.
    """
    cell_template: Any = engines["jinja2"].get_template("admin/objective/result_cell.jinja")
    render_cell = cache(cell_template.template.module.render_cell)
    rows = [
        (attempt, "".join(map(render_cell, results.list_answers(attempt)))) for attempt in attempts
    ]
    return render_fragment(
        "admin/objective/result_rows.jinja",
        rows=rows,
        attempt_list_url=PAPER_PAGES.get_url("attempts", paper),
    )


def results_export(request: HttpRequest, paper: Problem, extension: str) -> HttpResponse:
    results = _load_results_with_names(paper, request.user)
    tables = {
        _("Scores"): iter_score_rows(results),
        _("Answers"): iter_answer_rows(results),
        _("Analysis"): iter_analysis_rows(results),
    }
    return build_download_response(f"{paper.display_id}-results", tables, extension)


def item_analysis(request: HttpRequest, paper: Problem) -> HttpResponse:
    results = _load_results(paper)
    question_stats = compute_question_stats(results)
    return PAPER_PAGES.render(
        request,
        paper,
        "admin/objective/analysis.html",
        title=_("Analysis"),
        results=results,
        question_stats=question_stats,
        flagged_stats=[stats for stats in question_stats if stats.preferred_distractor],
        bars=_build_histogram_bars(results.histogram),
        is_regrade_needed=is_regrade_needed(paper),
    )


def analysis_export(request: HttpRequest, paper: Problem) -> HttpResponse:
    tables = {_("Analysis"): iter_analysis_rows(_load_results(paper))}
    return build_download_response(f"{paper.display_id}-analysis", tables, "csv")


def _load_results(paper: Problem) -> PaperResults:
    return PaperResults(paper, get_or_create_current_version(paper))


def _load_results_with_names(paper: Problem, viewer: Viewer) -> PaperResults:
    results = _load_results(paper)
    results.attempts = apply_visible_names(results.attempts, viewer)
    return results


def _build_histogram_bars(student_counts: list[int]) -> list[HistogramBar]:
    bin_count, bars = len(student_counts), []
    for index, count in enumerate(student_counts):
        label = f"{100 * index // bin_count}\N{EN DASH}{100 * (index + 1) // bin_count}"
        height = round(MAX_BAR_HEIGHT * count / max(1, *student_counts))
        bars.append(HistogramBar(label, count, index * BAR_WIDTH, MAX_BAR_HEIGHT - height, height))
    return bars
