from django.db import transaction
from django.db.models import QuerySet

from common.db.batching import batch_job, run_in_batches
from common.db.deletion import delete_with_dependents
from problems.models import Problem
from problems.models.querysets import DELETED_TYPE
from problems.policies import check_not_in_use


@transaction.atomic
def delete_problem(problem: Problem) -> None:
    """Hide `problem` immediately, and start a batch job that deletes its rows."""
    check_not_in_use(problem)
    if (stored := Problem.objects.filter(pk=problem.pk).first()) is None:
        return
    stored.type, stored.number = DELETED_TYPE, stored.pk
    stored.visibility = Problem.Visibility.PRIVATE
    stored.save(update_fields=["type", "number", "visibility"])
    stored.editors.clear()
    delete_problem_rows.start(problem_id=stored.pk)


def delete_problems(problems: QuerySet[Problem]) -> None:
    def delete_batch(problem_ids: list[int]) -> None:
        for problem in Problem.objects.filter(pk__in=problem_ids):
            delete_problem(problem)

    run_in_batches(problems.values_list("pk", flat=True), delete_batch)


@batch_job("problems.delete_problem_rows")
def delete_problem_rows(problem_id: int) -> None:
    delete_with_dependents(Problem.objects.filter(pk=problem_id))
