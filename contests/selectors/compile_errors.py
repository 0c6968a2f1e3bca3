"""A compile error is not an attempt and has no `ProblemScore`, so pages query it separately."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from contests.models import ActivitySubmission, Participation
from judging.engine.verdicts import Verdict


def filter_compile_errors(
    submissions: QuerySet[ActivitySubmission],
) -> QuerySet[ActivitySubmission]:
    return submissions.filter(submission__judgement__verdict=Verdict.CE)


def build_compile_error_filter() -> Exists:
    """For a model with a `participation` field: whether that participation has a compile error."""
    submissions = ActivitySubmission.objects.filter(participation=OuterRef("participation"))
    return Exists(filter_compile_errors(submissions))


def get_compile_error_cells(participation_ids: Iterable[int]) -> set[tuple[int, int]]:
    """Return the (participation ID, activity problem ID) pairs that have a compile error."""
    submissions = ActivitySubmission.objects.filter(participation__in=participation_ids)
    rows: Any = filter_compile_errors(submissions).values_list("participation", "activity_problem")
    return set(rows)


def list_uncorrected_compile_errors(participation: Participation) -> list[ActivitySubmission]:
    """Return the latest submission to each problem, if it has a compile error."""
    later = participation.activity_submissions.filter(
        activity_problem=OuterRef("activity_problem"), submission__gt=OuterRef("submission")
    )
    errors = filter_compile_errors(participation.activity_submissions.filter(~Exists(later)))
    errors = errors.select_related("activity_problem", "submission")
    errors = errors.only("activity_problem__label", "submission__uuid", "participation")
    return list(errors.order_by("activity_problem__position"))
