from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from common.db.search import build_search_filter
from common.pagination import PAGE_SIZE

from .changelists import DeferredJoinChangeList, KeysetChangeList


class DeferredJoinAdmin(admin.ModelAdmin[Any]):
    """Pages the changelist by primary key and renders it with Jinja2. No `list_editable`."""

    list_per_page = PAGE_SIZE
    show_full_result_count = False
    list_only_fields: ClassVar[tuple[str, ...]] = ()  # for `QuerySet.only`; empty loads all fields

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[DeferredJoinChangeList]:
        return DeferredJoinChangeList

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if self.search_fields == ("search_key",):
            return queryset.filter(build_search_filter(search_term)), False
        return super().get_search_results(request, queryset, search_term)

    def get_page_queryset(self, queryset: QuerySet[Any], /) -> QuerySet[Any]:
        """Add joins and annotations here, where they apply only to the rows of the current page."""
        return queryset.only(*self.list_only_fields) if self.list_only_fields else queryset


class KeysetPaginationAdmin(DeferredJoinAdmin):
    """An admin for append-only tables. Lists the newest rows first; counts only on request."""

    ordering = ("-pk",)

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[DeferredJoinChangeList]:
        return KeysetChangeList
