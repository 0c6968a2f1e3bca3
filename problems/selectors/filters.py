"""The query parameters of the problem list, shared by the site and the API."""

import django_filters
from django import forms
from django.db.models import Exists, OuterRef

from common.db.search import MAX_QUERY_CHARS
from common.filters import LazyFilterSet
from problems.models import Problem, ProblemQuerySet, ProblemTag
from problems.packages.bundles.manifest import MAX_MANIFEST_NUMBER


class IntegerFilter(django_filters.Filter):  # type: ignore[misc]
    field_class = forms.IntegerField


class ProblemFilter(LazyFilterSet):
    keyword = django_filters.CharFilter(method="filter_by_keyword", max_length=MAX_QUERY_CHARS)
    difficulty = django_filters.ChoiceFilter(choices=Problem.Difficulty.choices)
    type = django_filters.ChoiceFilter(choices=Problem.Type.choices)
    tag = IntegerFilter(
        "tags__id", method="filter_by_tag", max_value=MAX_MANIFEST_NUMBER, min_value=0
    )
    number = IntegerFilter(max_value=MAX_MANIFEST_NUMBER, min_value=0)
    owner_id = IntegerFilter("owner", max_value=MAX_MANIFEST_NUMBER, min_value=0)

    def filter_by_tag(self, problems: ProblemQuerySet, name: str, tag_id: int) -> ProblemQuerySet:
        """Use EXISTS, since a join makes SQLite fetch and sort every problem with the tag."""
        tag_rows = ProblemTag.objects.filter(problem=OuterRef("pk"), tag=tag_id)
        return problems.filter(Exists(tag_rows))

    def filter_by_keyword(
        self, problems: ProblemQuerySet, name: str, query: str
    ) -> ProblemQuerySet:
        return problems.search(query)
