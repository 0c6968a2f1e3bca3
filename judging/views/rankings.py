from django.db.models import Value
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.jinja import render_fragment
from common.pagination import assign_ranks, fetch_in_order, get_pk_page
from judging.models import Solve, UserStats
from judging.models.submissions import get_language_label
from problems.selectors.problems import get_visible_problem

SOLVE_FIELDS = (
    *("user", "user__public_name", "time_ms", "submission__judgement__memory_kb"),
    *("submission__uuid", "submission__language", "submission__created_at"),
)


@require_safe
def fastest_solution_list(request: HttpRequest, reference: str) -> HttpResponse:
    problem = get_visible_problem(request.user, reference)
    # Without `Value`, Django writes a bare `is_listed`, for which SQLite uses no index.
    solves = problem.solves.filter(is_listed=Value(True))
    page = get_pk_page(request, solves.order_by("time_ms", "submission_id"))
    rows = fetch_in_order(list(page), Solve.objects.all(), *SOLVE_FIELDS)
    rows_html = render_fragment(
        "judging/fastest_solution_rows.jinja",
        ranked_rows=enumerate(rows, page.start_index()),
        user_id=request.user.pk,
        get_language_label=get_language_label,
    )
    context = {"problem": problem, "page": page, "rows": rows, "rows_html": rows_html}
    return render(request, "judging/fastest_solution_list.html", context)


@require_safe
def user_ranking(request: HttpRequest) -> HttpResponse:
    page = get_pk_page(request, UserStats.objects.filter(solved_count__gt=0))
    all_stats = UserStats.objects.all()
    page_stats = fetch_in_order(list(page), all_stats, "solved_count", "user__public_name")
    rows = assign_ranks(page_stats, page, all_stats, "solved_count")
    rows_html = render_fragment(
        "judging/user_ranking_rows.jinja", ranked_rows=rows, user_id=request.user.pk
    )
    context = {"page": page, "rows": rows, "rows_html": rows_html}
    return render(request, "judging/user_ranking.html", context)
