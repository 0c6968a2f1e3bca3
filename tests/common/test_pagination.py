import pytest

from common.pagination import PrimaryKeyPaginator
from problems.models import Tag


@pytest.mark.parametrize("page_size", [1, 2, 3, 7, 8])
def test_primary_key_paginator_returns_every_row_in_order(db, page_size):
    all_pks = list(Tag.objects.values_list("pk", flat=True)[:7])
    for row_count in (0, 6, 7):
        pks = all_pks[:row_count]
        queryset = Tag.objects.filter(pk__in=pks)
        for number, start in enumerate(range(0, max(row_count, 1), page_size), 1):
            page = PrimaryKeyPaginator(queryset, page_size).get_page(number)
            assert (list(page), page.paginator.count) == (pks[start : start + page_size], row_count)
        assert PrimaryKeyPaginator(queryset, page_size).get_page(10**30).number == number
