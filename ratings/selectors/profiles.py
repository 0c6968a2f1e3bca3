"""The data of a public profile, which is the same for every viewer."""

from typing import Any

from django.core.paginator import Paginator

from accounts.models import User
from judging.models import Solve, UserStats
from problems.models import Problem
from ratings.models import RatingChange

SOLVED_PROBLEMS_PER_PAGE = 100
NO_USER_ID = 0


def get_profile_user_id(public_name: str) -> int:
    """Return `NO_USER_ID` for an unknown name, so that the same queries run for it."""
    users = User.objects.filter(public_name=public_name, is_active=True)
    return users.values_list("pk", flat=True).first() or NO_USER_ID


def build_solved_problem_paginator(user_id: int) -> Paginator[Any]:
    """Paginate the public problems that the user has solved, as (type, number, title) tuples."""
    solves = Solve.objects.filter(user=user_id, problem__visibility=Problem.Visibility.PUBLIC)
    solves = solves.order_by("problem__type", "problem__number")
    rows = solves.values_list("problem__type", "problem__number", "problem__title")
    paginator = Paginator(rows, SOLVED_PROBLEMS_PER_PAGE)
    solved_counts = UserStats.objects.filter(pk=user_id).values_list("solved_count", flat=True)
    paginator.count = solved_counts.first() or 0
    return paginator


def list_rating_changes(user_id: int) -> list[RatingChange]:
    """Return the public changes, oldest first."""
    changes = RatingChange.objects.public().filter(user=user_id).select_related("activity")
    changes = changes.defer("activity__instructions", "activity__instructions_html")
    return list(changes.order_by("activity__ends_at", "activity_id"))
