from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import User
from common.jinja import render_fragment
from common.pagination import assign_ranks, get_page
from common.views import report_errors
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view

from .models import RatedContest, Rating, RatingChange
from .policies import can_set_rated, is_public_contest
from .selectors.contests import is_rated
from .selectors.graph import build_rating_graph
from .selectors.profiles import (
    NO_USER_ID,
    build_solved_problem_paginator,
    get_profile_user_id,
    list_rating_changes,
)
from .services.contests import set_rated

MAX_UPCOMING_CONTESTS = 5


@require_safe
def rating_list(request: HttpRequest) -> HttpResponse:
    ratings = Rating.objects.listed()
    page = get_page(request, ratings.select_related("user"))
    upcoming = RatedContest.objects.public().filter(activity__is_finalized=False)
    context = {
        "page": page,
        "rows": assign_ranks(list(page), page, ratings, "value"),
        "upcoming_contests": upcoming.select_related("activity")[:MAX_UPCOMING_CONTESTS],
    }
    return render(request, "ratings/rating_list.html", context)


@require_safe
def user_profile(request: HttpRequest, username: str) -> HttpResponse:
    """Match `username` against public names only. An unknown name looks like an empty profile."""
    try:
        User._meta.get_field("username").run_validators(username)
    except ValidationError as error:
        raise Http404 from error
    user_id = get_profile_user_id(username)
    page = build_solved_problem_paginator(user_id).get_page(request.GET.get("page"))
    context = {
        "username": username,
        "page": page,
        "solved_problems_html": render_fragment("ratings/solved_problems.jinja", problems=page),
        **_build_rating_context(user_id),
    }
    return render(request, "ratings/user_profile.html", context)


def _build_rating_context(user_id: int) -> dict[str, Any]:
    if not (changes := list_rating_changes(user_id)):
        return {}
    rating = changes[-1].new_rating
    return {
        "changes": changes[::-1],
        "graph": build_rating_graph(changes),
        "rating": rating,
        "peak_rating": max(change.new_rating for change in changes),
        "rank": Rating.objects.listed().exclude(user=user_id).compute_rank(rating),
    }


@require_http_methods(["GET", "HEAD", "POST"])
@activity_view()
def contest_rating(view_context: ActivityViewContext) -> HttpResponse:
    request, activity = view_context.request, view_context.activity
    if not is_public_contest(activity):
        raise Http404
    if request.method == "POST":
        with report_errors(request):
            set_rated(activity, request.POST.get("action") == "rate", author=view_context.user)
        return redirect("contest-rating", activity.uuid)
    changes = RatingChange.objects.public().filter(activity=activity).select_related("user")
    page = get_page(request, changes.exclude(user__public_name=None).order_by("rank", "user_id"))
    listed_changes = list(page)
    if all(change.user_id != request.user.pk for change in listed_changes):
        own_changes = changes.filter(user=request.user.pk or NO_USER_ID)
        listed_changes = [*own_changes, *listed_changes]
    return view_context.render(
        "ratings/contest_rating.html",
        page=page,
        changes=listed_changes,
        is_rated=is_rated(activity),
        can_set_rated=can_set_rated(request.user),
    )
