"""Pagination for site pages. Long lists use a deferred join: page the keys, then fetch the rows."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

PAGE_SIZE = 50


def get_page[Row: Model](request: HttpRequest, queryset: QuerySet[Row]) -> Page[Row]:
    return Paginator(queryset, PAGE_SIZE).get_page(request.GET.get("page"))


def get_pk_page(request: HttpRequest, queryset: QuerySet[Any]) -> Page[int]:
    """Return a page of primary keys, for `fetch_in_order`."""
    return PrimaryKeyPaginator(queryset, PAGE_SIZE).get_page(request.GET.get("page"))


def fetch_in_order(pks: Sequence[int], queryset: QuerySet[Any], *columns: str) -> list[Any]:
    """Return named tuples of `pk` and `columns`, or instances if there are no `columns`.

    The result has the order of `pks`, and omits rows that have been deleted.
    """
    page_rows = queryset.filter(pk__in=list(pks)).order_by()
    rows: Iterable[Any] = (
        page_rows.values_list("pk", *columns, named=True) if columns else page_rows
    )
    rows_by_pk = {row.pk: row for row in rows}
    return [rows_by_pk[pk] for pk in pks if pk in rows_by_pk]


def assign_ranks(
    rows: Sequence[Any], page: Page[Any], queryset: QuerySet[Any], score_field: str
) -> list[tuple[int, Any]]:
    """Pair each of `rows` with its rank in `queryset`, which is in descending `score_field` order.

    Equal scores share a rank, also across pages.
    """
    ranks_by_score = {}
    if rows and page.has_previous():
        top_score = getattr(rows[0], score_field)
        ranks_by_score[top_score] = queryset.filter(**{f"{score_field}__gt": top_score}).count() + 1
    return [
        (ranks_by_score.setdefault(getattr(row, score_field), position), row)
        for position, row in enumerate(rows, page.start_index())
    ]


class PrimaryKeyPaginator(Paginator[int]):
    """Pages of primary keys, so that COUNT and OFFSET can use an index-only scan.

    A page is read from the nearer end of the list, so the ordering must be total.
    """

    def __init__(self, queryset: QuerySet[Any], per_page: int) -> None:
        self._pks = queryset.values_list("pk", flat=True)
        super().__init__(self._pks, per_page)

    def validate_number(self, number: Any) -> int:
        with suppress(TypeError, ValueError):
            if int(number or 1) == 1:  # the first page always exists, so it needs no COUNT
                return 1
        return super().validate_number(number)

    def page(self, number: int | str) -> Page[int]:
        number = self.validate_number(number)
        start = (number - 1) * self.per_page
        if start <= 0:
            pks = list(self._pks[: self.per_page])
            if len(pks) < self.per_page:  # saves running a selective search again for COUNT
                self.count = len(pks)
        elif start < self.count / 2:
            pks = list(self._pks[start : start + self.per_page])
        else:
            end = self.count - start
            pks = list(self._pks.reverse()[max(0, end - self.per_page) : end])[::-1]
        return Page(pks, number, self)
