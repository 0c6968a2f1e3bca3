"""The filters of a submission list, for both the site and the API."""

from datetime import UTC, datetime, timedelta

import django_filters
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet

from common.filters import LazyFilterSet
from judging.engine.verdicts import SUBMISSION_VERDICTS
from judging.models import Judgement, Submission
from problems.models import Problem

State = Judgement.State
Submissions = QuerySet[Submission]

# These bounds can be converted to any time zone without overflow.
DATETIME_RANGE_VALIDATORS = (
    MinValueValidator(datetime(1, 1, 3, tzinfo=UTC)),
    MaxValueValidator(datetime(9999, 12, 29, tzinfo=UTC)),
)
FILTER_BY_STATUS = {
    "pending": Q(verdict="", judgement__state__in=Judgement.PENDING_STATES),
    "judging": Q(verdict="", judgement__state__in=[State.COMPILING, State.RUNNING]),
    "finished": ~Q(verdict="") & Q(has_error=False),
    "error": Q(has_error=True),
}


class SubmissionFilter(LazyFilterSet):
    problem_id = django_filters.CharFilter(method="filter_by_problem")
    language = django_filters.CharFilter()
    status = django_filters.ChoiceFilter(
        method="filter_by_status", choices=[(status, status) for status in FILTER_BY_STATUS]
    )
    verdict = django_filters.ChoiceFilter(
        choices=[(verdict, verdict) for verdict in SUBMISSION_VERDICTS]
    )
    to = django_filters.IsoDateTimeFilter(
        "created_at", method="filter_by_end_time", validators=DATETIME_RANGE_VALIDATORS
    )
    # `from` is a Python keyword.
    vars()["from"] = django_filters.IsoDateTimeFilter(
        "created_at", "gte", validators=DATETIME_RANGE_VALIDATORS
    )

    def filter_by_problem(self, submissions: Submissions, name: str, reference: str) -> Submissions:
        # With literal ids instead of a subquery, the planner can estimate the number of rows.
        problem_ids = Problem.objects.filter_by_reference(reference).values_list("pk", flat=True)
        return submissions.filter(problem__in=list(problem_ids))

    def filter_by_status(self, submissions: Submissions, name: str, status: str) -> Submissions:
        return submissions.filter(FILTER_BY_STATUS[status])

    def filter_by_end_time(self, submissions: Submissions, name: str, end: datetime) -> Submissions:
        if len(self.data["to"]) <= len("2000-01-31"):  # a date without a time includes that day
            return submissions.filter(created_at__lt=end + timedelta(days=1))
        return submissions.filter(created_at__lte=end)
