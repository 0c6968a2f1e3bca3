"""Maintains `Solve`, `ProblemStats` and `UserStats`.

They are recomputed from the submissions and never incremented, so nothing is counted twice.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from accounts.models import User
from common.db.batching import batch_job, run_in_batches
from common.db.sync import sync_rows
from judging.engine.verdicts import Verdict
from judging.extensions import get_submission_policy
from judging.models import ProblemStats, Solve, Submission, UserStats
from judging.signals import submission_results_changed
from problems.models import Problem

SOLVE_FIELDS = ("user_id", "problem_id", "time_ms", "submission_id", "first_solved_at", "is_listed")


def recompute_statistics(submission_ids: Collection[int]) -> None:
    """Call this in the transaction that changes the current results of these submissions."""
    submissions = Submission.objects.filter(pk__in=submission_ids).order_by()
    user_ids, problem_ids = set(), set()
    ids_by_result: dict[tuple[str, bool], list[int]] = defaultdict(list)
    rows = submissions.values_list(
        "pk", "user", "problem", "judgement__verdict", "judgement__has_error"
    )
    for pk, user_id, problem_id, verdict, has_error in rows:
        user_ids.add(user_id)
        problem_ids.add(problem_id)
        ids_by_result[verdict, has_error].append(pk)
    for (verdict, has_error), ids in ids_by_result.items():
        fields = {"verdict": verdict, "has_error": has_error}
        Submission.objects.filter(pk__in=ids).exclude(**fields).update(**fields)
    recompute_solves(user_ids, problem_ids)
    submission_results_changed.send(Solve, submission_ids=submission_ids)


@transaction.atomic(savepoint=False)
def recompute_solves(user_ids: Iterable[int], problem_ids: Iterable[int]) -> None:
    """Recompute the `Solve` of every combination of these users and problems."""
    scope = {"user__in": list(user_ids), "problem__in": list(problem_ids)}
    accepted = Submission.objects.filter(
        get_submission_policy().get_public_filter(), judgement__verdict=Verdict.AC, **scope
    )
    expected_rows = _build_solve_rows(accepted)
    if changed_rows := sync_rows(Solve.objects.filter(**scope), SOLVE_FIELDS, expected_rows):
        changed_user_ids = {user_id for user_id, *_ in changed_rows}
        UserStats.objects.bulk_create(
            (UserStats(user_id=user_id) for user_id in changed_user_ids), ignore_conflicts=True
        )
        _update_user_stats(changed_user_ids)
        _update_problem_stats({problem_id for _, problem_id, *_ in changed_rows})


def _build_solve_rows(accepted: QuerySet[Submission]) -> set[tuple[Any, ...]]:
    """Return one row per user and problem, in `SOLVE_FIELDS` order."""
    solutions_by_key: dict[tuple[int, int, bool], list[tuple[int, int, datetime]]] = {}
    rows = accepted.order_by().values_list(
        "user", "problem", "judgement__time_ms", "pk", "created_at", "user__public_name"
    )
    for user_id, problem_id, time_ms, pk, created_at, public_name in rows:
        key = (user_id, problem_id, public_name is not None)
        solutions_by_key.setdefault(key, []).append((time_ms or 0, pk, created_at))
    solve_rows = set()
    for (user_id, problem_id, is_listed), solutions in solutions_by_key.items():
        best_time_ms, fastest_id, _ = min(solutions)
        first_solved_at = min(created_at for _, _, created_at in solutions)
        solve_rows.add((user_id, problem_id, best_time_ms, fastest_id, first_solved_at, is_listed))
    return solve_rows


@transaction.atomic
def update_solve_listing(user: User) -> None:
    """Update `Solve.is_listed` for `user`. Rankings list only users who have a public name."""
    is_listed = user.public_name is not None
    if user.solves.exclude(is_listed=is_listed).update(is_listed=is_listed):
        _update_user_stats([user.pk])


def delete_solves(user: User) -> None:
    problem_ids = list(user.solves.values_list("problem", flat=True))
    user.solves.all().delete()
    recompute_problem_stats.start(problem_ids=problem_ids)


@batch_job("judging.recompute_ranks")
def recompute_user_stats(user_ids: list[int]) -> None:
    run_in_batches(user_ids, _update_user_stats)


@batch_job("judging.recompute_solver_counts")
def recompute_problem_stats(problem_ids: list[int]) -> None:
    run_in_batches(problem_ids, _update_problem_stats)


def _update_problem_stats(problem_ids: Iterable[int]) -> None:
    rows = Problem.objects.filter(pk__in=problem_ids).values_list("pk").annotate(Count("solves"))
    ProblemStats.objects.bulk_create(
        (ProblemStats(problem_id=pk, solver_count=solver_count) for pk, solver_count in rows),
        update_conflicts=True,
        unique_fields=["problem"],
        update_fields=["solver_count"],
    )


def _update_user_stats(user_ids: Iterable[int]) -> None:
    public_solves = Solve.objects.filter(
        user=OuterRef("pk"), is_listed=True, problem__visibility=Problem.Visibility.PUBLIC
    )
    by_user = public_solves.values("user")
    UserStats.objects.filter(pk__in=user_ids).update(
        solved_count=Coalesce(Subquery(by_user.annotate(count=Count("pk")).values("count")), 0),
        last_solved_at=Subquery(by_user.annotate(last=Max("first_solved_at")).values("last")),
    )
