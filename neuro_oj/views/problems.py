"""The problem list and the problem page."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.models import Viewer
from common.html import render_options
from common.jinja import render_fragment
from common.pagination import fetch_in_order, get_pk_page
from contests.selectors.participations import get_current_activity_problem
from judging.models import Solve, Submission
from judging.selectors.problem_page import build_problem_context
from objective.selectors.scores import get_best_practice_scores
from objective.views import paper_detail
from problems.models import Problem, Tag
from problems.selectors.filters import ProblemFilter
from problems.selectors.problems import get_visible_problem
from problems.selectors.tags import get_topic_tags_by_problem


@require_safe
def problem_list(request: HttpRequest) -> HttpResponse:
    user, query = request.user, request.GET
    page = get_pk_page(request, ProblemFilter(query, Problem.objects.listed_for(user)).qs)
    problem_ids = list(page)
    rows = _fetch_rows(user, problem_ids)
    paper_ids = [row.pk for row in rows if row.kind == Problem.Kind.PAPER]
    tags = list(Tag.objects.only("name", "kind"))
    rows_html = render_fragment(
        "problems/problem_rows.jinja",
        rows=rows,
        tags_by_problem=get_topic_tags_by_problem(problem_ids, tags),
        best_scores=get_best_practice_scores(user, paper_ids) if paper_ids else {},
        difficulty_labels={value: str(label) for value, label in Problem.Difficulty.choices},
    )
    context = {
        "page": page,
        "rows": rows,
        "rows_html": rows_html,
        "difficulty_options": render_options(Problem.Difficulty.choices, query.get("difficulty")),
        "topic_options": _render_tag_options(tags, Tag.Kind.PROBLEM, query.get("tag")),
        "algorithm_options": _render_tag_options(tags, Tag.Kind.ALGORITHM, query.get("tag")),
    }
    return render(request, "problems/problem_list.html", context)


def _fetch_rows(user: Viewer, problem_ids: Sequence[int]) -> list[Any]:
    """Return a named tuple for each problem, with the columns of the list."""
    lookups = {"user": user.pk or 0, "problem": OuterRef("pk")}
    problems = Problem.objects.annotate(
        is_solved=Exists(Solve.objects.filter(**lookups)),
        is_attempted=Exists(Submission.objects.filter(**lookups)),
    )
    return fetch_in_order(
        problem_ids,
        problems,
        *("type", "number", "title", "kind", "difficulty", "visibility"),
        *("stats__solver_count", "is_solved", "is_attempted"),
    )


def _render_tag_options(tags: list[Tag], kind: str, selected_value: str | None) -> str:
    return render_options(((tag.pk, tag.name) for tag in tags if tag.kind == kind), selected_value)


@require_safe
def problem_detail(request: HttpRequest, reference: str) -> HttpResponse:
    problem = get_visible_problem(request.user, reference)
    if activity_problem := get_current_activity_problem(request.user, problem):
        return redirect(activity_problem)
    if problem.is_paper:
        return paper_detail(request, problem)
    submissions = Submission.objects.submitted_by(request.user).filter(problem=problem)
    context = build_problem_context(request, problem, submissions)
    return render(request, "problems/problem_detail.html", context)
