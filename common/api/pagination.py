from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from rest_framework.generics import ListAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.response import Response

from common.pagination import PrimaryKeyPaginator

from .envelope import build_data_response

MAX_PAGE_NUMBER_DIGITS = 19


class OpenEndedPaginator(Paginator[Any]):
    """Returns an empty page after the last one, which tells clients to stop."""

    def page(self, number: int | str) -> Page[Any]:
        is_integer = str(number).isdecimal() and len(str(number)) <= MAX_PAGE_NUMBER_DIGITS
        # The first page always exists, so it is not compared with `num_pages`, which costs a COUNT.
        if is_integer and int(number) > 1 and int(number) > self.num_pages:
            return Page([], int(number), self)
        return super().page(number)


class OpenEndedPrimaryKeyPaginator(OpenEndedPaginator, PrimaryKeyPaginator):
    pass


class FlatPagination(PageNumberPagination):
    """Puts `total`, `page` and `limit` beside `data`."""

    django_paginator_class: type[Any] = OpenEndedPaginator
    page_size = 20
    max_page_size = 100
    page_size_query_param = "limit"
    page: Page[Any]

    def get_paginated_response(self, data: Any) -> Response:
        paginator = self.page.paginator
        return build_data_response(
            data, total=paginator.count, page=self.page.number, limit=paginator.per_page
        )

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        properties = {"data": schema, **_build_integer_schemas("total", "page", "limit")}
        return {"type": "object", "properties": properties}


class NestedPagination(FlatPagination):
    """Puts the page number and the counts in a `pagination` object."""

    page_size_query_param = "per_page"

    def get_paginated_response(self, data: Any) -> Response:
        paginator = self.page.paginator
        pagination = {
            "page": self.page.number,
            "per_page": paginator.per_page,
            "total": paginator.count,
            "total_pages": paginator.num_pages if paginator.count else 0,
        }
        return build_data_response(data, pagination=pagination)

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        counts = _build_integer_schemas("page", "per_page", "total", "total_pages")
        properties = {"data": schema, "pagination": {"type": "object", "properties": counts}}
        return {"type": "object", "properties": properties}


class DeferredJoinListView(ListAPIView[Any]):
    """Counts and pages by primary key, and then fetches only the rows of the page."""

    def fetch_rows(self, pks: list[int], /) -> list[Any]:
        raise NotImplementedError

    def paginate_queryset(self, queryset: QuerySet[Any] | Sequence[Any]) -> list[Any]:
        assert isinstance(self.paginator, FlatPagination)
        self.paginator.django_paginator_class = OpenEndedPrimaryKeyPaginator
        return self.fetch_rows(list(super().paginate_queryset(queryset) or ()))


def _build_integer_schemas(*names: str) -> dict[str, Any]:
    return {name: {"type": "integer"} for name in names}
