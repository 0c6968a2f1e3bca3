"""Renders the tables and charts of the grade pages with Jinja2, since they have many elements."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from operator import mul
from typing import Any, cast

from django.template import engines
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from common.jinja import render_fragment
from grading.selectors.activity_grades import GradeRow
from grading.selectors.charts import Bar
from grading.selectors.gradebook import Gradebook, GradebookColumn

CELL_CACHE_SIZE = 2048  # there are 1,001 percentages with one decimal


def render_chart_bars(bars: Sequence[Bar]) -> str:
    return render_fragment("grading/chart_bars.jinja", bars=bars) if bars else ""


def render_problem_cells(row: GradeRow) -> SafeString:
    return SafeString(_get_cell_macros().problem_cells(row.cells))


def render_gradebook_table(gradebook: Gradebook) -> str:
    """Return "" without students. Cells are built by column, from cached HTML for each value."""
    if not gradebook.students:
        return ""
    user_ids = [student.user_id for student in gradebook.students]
    language = get_language()
    cell_columns = [
        _render_column_cells(column, user_ids, language) for column in gradebook.columns
    ]
    cell_rows = zip(*cell_columns, strict=True) if cell_columns else [()] * len(user_ids)
    return render_fragment(
        "grading/gradebook_table.jinja",
        course_url=gradebook.course.get_absolute_url(),
        columns=gradebook.columns,
        rows=zip(gradebook.students, gradebook.totals, map("".join, cell_rows), strict=True),
    )


def _render_column_cells(
    column: GradebookColumn, user_ids: list[int], language: str | None
) -> list[str]:
    """Return the cell of each of `user_ids`. A later status replaces an earlier one."""
    percents = column.percents
    # `map` is faster than a comprehension, and this runs for every cell.
    percent_tenths = map(round, map(mul, percents.values(), repeat(10)))
    cells = dict(zip(percents, map(_render_percent_cell, percent_tenths), strict=True))
    for user_id in column.late_ids & cells.keys():
        cells[user_id] = _render_late_cell(f"{percents[user_id]:.1f}", language)
    for user_id in column.better_work_ids & cells.keys():
        cells[user_id] = _get_cell_macros().better_work_cell(
            column.activity, user_id, f"{percents[user_id]:.1f}", user_id in column.late_ids
        )
    cells |= dict.fromkeys(column.uncounted_ids, _render_status_cell("empty_cell", language))
    compile_error_cell = _render_status_cell("compile_error_cell", language)
    cells |= dict.fromkeys(column.compile_error_ids, compile_error_cell)
    cells |= dict.fromkeys(column.excused_ids, _render_status_cell("excused_cell", language))
    return list(map(cells.get, user_ids, repeat(_render_status_cell("missing_cell", language))))


@lru_cache(maxsize=CELL_CACHE_SIZE)
def _render_percent_cell(percent_tenths: int) -> str:
    return str(_get_cell_macros().percent_cell(f"{percent_tenths / 10:.1f}"))


@lru_cache(maxsize=CELL_CACHE_SIZE)
def _render_late_cell(percent_text: str, language: str | None) -> str:
    """`language` is only a cache key."""
    return str(_get_cell_macros().late_cell(percent_text))


@lru_cache
def _render_status_cell(macro_name: str, language: str | None) -> str:
    """`language` is only a cache key."""
    return str(getattr(_get_cell_macros(), macro_name)())


def _get_cell_macros() -> Any:
    return cast(Any, engines["jinja2"]).env.get_template("grading/grade_cells.jinja").module
