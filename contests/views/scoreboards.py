from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from common.jinja import render_fragment
from common.pagination import PAGE_SIZE
from contests.models import Participation
from contests.scoring import MINUTE_MS
from contests.selectors.scoreboards import ScoreboardRow, build_scoreboard
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel

EMPTY_CELL = (None,) * 6


@require_safe
@activity_view()
def show_scoreboard(view_context: ActivityViewContext) -> HttpResponse:
    """Show the activity's scoreboard.

    With `?public`, staff get the participants' view, for example to put it on a projector.
    """
    request, activity = view_context.request, view_context.activity
    participation = view_context.participation
    if not activity.has_scoreboard:
        raise Http404
    access_level = AccessLevel.PARTICIPANT if "public" in request.GET else view_context.access_level
    scoreboard = build_scoreboard(activity, participation, access_level, request.user)
    page = Paginator(range(len(scoreboard)), PAGE_SIZE).get_page(request.GET.get("page"))
    pinned = participation if participation and not participation.is_withdrawn else None
    offset = (page.number - 1) * PAGE_SIZE
    rows = scoreboard.list_rows(slice(offset, offset + PAGE_SIZE), pinned)
    summaries = scoreboard.get_problem_summaries()
    first_solve_times = [
        (pk, summaries[pk].first_solved_ms) for pk, _label in scoreboard.activity_problems
    ]
    table_html = render_fragment(
        "contests/scoreboard_table.jinja",
        rows=_iter_row_values(rows, first_solve_times, pinned),
        columns=[(pk, label, *summaries[pk]) for pk, label in scoreboard.activity_problems],
        is_icpc=activity.is_icpc,
        activity_url=activity.get_absolute_url() if view_context.can_view_problems else None,
        minute_ms=MINUTE_MS,
    )
    return view_context.render(
        "contests/scoreboard.html",
        is_public=scoreboard.is_public,
        page=page,
        table_html=table_html if rows else "",
    )


def _iter_row_values(
    rows: Sequence[ScoreboardRow],
    first_solve_times: Sequence[tuple[int, int | None]],
    own: Participation | None,
) -> Iterator[tuple[Any, ...]]:
    """Yield plain tuples, which Jinja2 unpacks much faster than it looks up attributes."""
    attempt_labels = _build_attempt_labels(rows)
    for row in rows:
        cells = [
            (
                result.points,
                result.attempt_count,
                attempt_labels[result.attempt_count],
                result.pending_count,
                result.solved_ms,
                first_solved_ms,
            )
            if (result := row.results.get(pk))
            else EMPTY_CELL
            for pk, first_solved_ms in first_solve_times
        ]
        is_own = own is not None and row.participation_id == own.pk
        yield is_own, row.rank, row.public_name, row.name_for_staff, row.totals, cells


def _build_attempt_labels(rows: Sequence[ScoreboardRow]) -> dict[int, str]:
    """Translate and escape each distinct attempt count once, instead of once per cell."""
    counts = {result.attempt_count for row in rows for result in row.results.values()}
    return {
        count: escape(ngettext("%(count)s try", "%(count)s tries", count) % {"count": count})
        for count in counts
    }
