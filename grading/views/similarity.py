"""The similarity report of a problem, and the comparison of two submissions."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.selectors.visible_names import get_name_replacements
from common.forms import get_cleaned_data
from common.pagination import PAGE_SIZE
from common.views import report_errors
from contests.models import ActivitySubmission
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel, Enrollment
from grading.forms import StarterCodeForm
from grading.services.programs import load_program
from grading.services.similarity import (
    SimilarPair,
    SubmissionSummary,
    find_similar_pairs,
    list_starter_code,
    set_starter_code,
)
from grading.similarity.matching import (
    Program,
    SourceFile,
    collect_starter_code_ngrams,
    find_shared_lines,
)
from problems.models import Problem


@activity_view(AccessLevel.ASSISTANT)
def list_similar_pairs(view_context: ActivityViewContext, label: str = "") -> HttpResponse:
    request, activity = view_context.request, view_context.activity
    coding_problems = activity.activity_problems.exclude(problem__kind=Problem.Kind.PAPER)
    activity_problems = list(coding_problems.select_related("problem"))
    if not activity_problems:
        return view_context.render("grading/similarity_list.html")
    activity_problem = view_context.get_activity_problem(label or activity_problems[0].label)
    pairs: list[SimilarPair] = []
    with report_errors(request):
        if request.method == "POST":
            starter_code = get_cleaned_data(StarterCodeForm(request.POST))["starter_code"]
            set_starter_code(activity_problem, starter_code)
            return redirect("similarity", activity.uuid, activity_problem.label)
        pairs = find_similar_pairs(activity_problem)
    page = Paginator(pairs, PAGE_SIZE).get_page(request.GET.get("page"))
    page.object_list = _apply_visible_names(list(page), view_context.user)
    return view_context.render(
        "grading/similarity_list.html",
        activity_problems=activity_problems,
        selected_problem=activity_problem,
        page=page,
    )


def _apply_visible_names(pairs: list[SimilarPair], viewer: User) -> list[SimilarPair]:
    usernames = (summary.username for pair in pairs for summary in (pair.earlier, pair.later))
    visible_names = get_name_replacements(viewer, usernames)

    def replace_username(summary: SubmissionSummary) -> SubmissionSummary:
        return summary._replace(username=visible_names.get(summary.username, summary.username))

    return [
        pair._replace(earlier=replace_username(pair.earlier), later=replace_username(pair.later))
        for pair in pairs
    ]


@require_safe
@activity_view(AccessLevel.ASSISTANT)
def compare_submissions(
    view_context: ActivityViewContext, label: str, left_id: int, right_id: int
) -> HttpResponse:
    activity_problem = view_context.get_activity_problem(label)
    roster_name = Enrollment.build_name_subquery(
        view_context.activity.course_id, "submission__user"
    )
    activity_submissions = activity_problem.activity_submissions.select_related(
        "submission__user", "submission__judgement"
    ).annotate(roster_name=roster_name)
    left = get_object_or_404(activity_submissions, submission=left_id)
    right = get_object_or_404(activity_submissions, submission=right_id)
    starter_ngrams = collect_starter_code_ngrams(list_starter_code(activity_problem))
    left_program, right_program = load_program(left.submission), load_program(right.submission)
    return view_context.render(
        "grading/similarity_compare.html",
        selected_problem=activity_problem,
        panes=[
            _build_pane(left, left_program, right_program.collect_ngrams() - starter_ngrams),
            _build_pane(right, right_program, left_program.collect_ngrams() - starter_ngrams),
        ],
        is_identical=bool(left.code_hash) and left.code_hash == right.code_hash,
    )


def _build_pane(
    activity_submission: ActivitySubmission, program: Program, other_ngrams: set[int]
) -> dict[str, Any]:
    return {
        "submission": activity_submission.submission,
        "roster_name": vars(activity_submission)["roster_name"],
        "files": [(source.name, _list_lines(source, other_ngrams)) for source in program.sources],
        "skipped_count": program.skipped_count,
    }


def _list_lines(source: SourceFile, other_ngrams: set[int]) -> list[tuple[str, bool]]:
    """Return the text of each line, and whether the other program shares it."""
    shared_indexes = find_shared_lines(source, other_ngrams)
    lines = source.code.rstrip().split("\n")
    return [(line, index in shared_indexes) for index, line in enumerate(lines)]
