"""Changelists that find the primary keys of a page before they fetch its rows."""

from typing import Any

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ALL_VAR, ORDER_VAR, PAGE_VAR, ChangeList
from django.core.paginator import InvalidPage
from django.http import HttpRequest
from django.utils.translation import gettext as _

from common.pagination import PrimaryKeyPaginator, fetch_in_order

from .rendering import ChangeListRenderer

BEFORE_VAR, AFTER_VAR = CURSOR_VARS = "before", "after"
MAX_CURSOR_DIGITS = 18  # fits a 64-bit integer


class DeferredJoinChangeList(ChangeList):
    is_counted = True  # whether `result_count` covers all pages

    def get_results(self, request: HttpRequest) -> None:
        self.paginator = PrimaryKeyPaginator(self.queryset, self.list_per_page)
        try:
            pks = list(self.paginator.page(self.page_num))
        except InvalidPage as error:
            raise IncorrectLookupParameters from error
        self.result_count = self.paginator.count
        self.multi_page = self.result_count > self.list_per_page
        self.can_show_all = self.result_count <= self.list_max_show_all
        if self.show_all and self.can_show_all:
            pks = list(self.queryset.values_list("pk", flat=True))
        self._load_results(request, pks)

    def _load_results(self, request: HttpRequest, pks: list[int]) -> None:
        model_admin: Any = self.model_admin
        queryset = model_admin.get_page_queryset(self.apply_select_related(self.root_queryset))
        self.result_list = fetch_in_order(pks, queryset)
        self.show_full_result_count, self.full_result_count = False, None
        self.show_admin_actions = True
        self.renderer = ChangeListRenderer(self, request)


class KeysetChangeList(DeferredJoinChangeList):
    """Identifies a page by the adjacent primary key, so every page takes the same time.

    A request with a page number or another ordering falls back to offsets and a COUNT query.
    """

    def __init__(self, request: HttpRequest, *args: Any) -> None:
        self._cursors = {name: request.GET[name] for name in CURSOR_VARS if name in request.GET}
        self.is_counted = bool(request.GET.keys() & {PAGE_VAR, ORDER_VAR, ALL_VAR})
        super().__init__(request, *args)

    def get_filters(self, request: HttpRequest) -> Any:
        for name in CURSOR_VARS:  # a cursor is not a filter, and filter links go to the first page
            self.params.pop(name, None)
            self.filter_params.pop(name, None)
        return super().get_filters(request)

    def get_results(self, request: HttpRequest) -> None:
        if self.is_counted:
            super().get_results(request)
            return
        pks, has_newer, has_older = self._find_page()
        self.links = self._build_links(pks, has_newer=has_newer, has_older=has_older)
        self.is_counted = not (has_newer or has_older)
        self.result_count = len(pks)
        self.multi_page = self.can_show_all = False
        self.paginator = PrimaryKeyPaginator(self.queryset, self.list_per_page)
        self._load_results(request, pks)

    def _find_page(self) -> tuple[list[int], bool, bool]:
        """Return the page's primary keys, and whether there are newer and older rows."""
        page_size, all_pks = self.list_per_page, self.queryset.values_list("pk", flat=True)
        before, after = (self._parse_cursor(name) for name in CURSOR_VARS)
        if after is not None:
            pks = list(all_pks.filter(pk__gt=after).order_by("pk")[: page_size + 1])
            return pks[:page_size][::-1], len(pks) > page_size, after > 0
        pks = list((all_pks if before is None else all_pks.filter(pk__lt=before))[: page_size + 1])
        return pks[:page_size], before is not None, len(pks) > page_size

    def _parse_cursor(self, name: str) -> int | None:
        if (text := self._cursors.get(name)) is None:
            return None
        if not text.isdecimal() or len(text) > MAX_CURSOR_DIGITS:
            raise IncorrectLookupParameters
        return int(text)

    def _build_links(self, pks: list[int], *, has_newer: bool, has_older: bool) -> dict[str, str]:
        """Return the query strings of the pagination links, by label."""
        params_by_label: dict[str, dict[str, int]] = {}
        if has_newer:
            params_by_label[_("Newest")] = {}
        if has_newer and pks:
            params_by_label[_("Newer")] = {AFTER_VAR: pks[0]}
        if has_older and pks:
            params_by_label[_("Older")] = {BEFORE_VAR: pks[-1]}
        if has_older:
            params_by_label[_("Oldest")] = {AFTER_VAR: 0}
        params_by_label[_("Show total count")] = {PAGE_VAR: 1}
        return {label: self.get_query_string(params) for label, params in params_by_label.items()}
