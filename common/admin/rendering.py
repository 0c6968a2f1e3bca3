"""Renders the slowest parts of a changelist page. `admin/change_list.html` includes them."""

from collections.abc import Hashable
from typing import Any

from django.contrib.admin.templatetags.admin_list import result_headers
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.http import HttpRequest
from django.template.defaultfilters import capfirst
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from common.html import render_options
from common.jinja import build_url_formatter, render_fragment

from .columns import CHECKBOX_COLUMN, build_columns

MAX_CACHED_SIDEBARS = 500

_sidebar_cache: dict[Hashable, SafeString] = {}


class ChangeListRenderer:
    def __init__(self, changelist: Any, request: HttpRequest) -> None:
        self._changelist = changelist
        self._request = request

    def render_rows(self) -> SafeString:
        changelist, opts = self._changelist, self._changelist.opts
        columns = build_columns(changelist)
        rows = [
            (row, [(column, *column.format_cell(row)) for column in columns])
            for row in changelist.result_list
        ]
        has_links = any(column.is_link for column in columns)
        route_name = f"admin:{opts.app_label}_{opts.model_name}_change"
        filter_context = {"preserved_filters": changelist.preserved_filters, "opts": opts}
        return render_fragment(
            "admin/changelist/rows.jinja",
            rows=rows,
            has_checkbox=CHECKBOX_COLUMN in changelist.list_display,
            change_url=build_url_formatter(route_name) if has_links else None,
            query_string=add_preserved_filters(filter_context, ""),
            popup_field=(changelist.to_field or "pk") if changelist.is_popup else None,
        )

    def render_headers(self) -> SafeString:
        headers: list[Any] = list(result_headers(self._changelist))
        for header in headers:
            if not isinstance(header["text"], SafeString):  # such as the "select all" checkbox
                header["text"] = capfirst(header["text"])
        return render_fragment("admin/changelist/headers.jinja", headers=headers)

    def render_action_options(self) -> SafeString:
        return render_options(self._changelist.model_admin.get_action_choices(self._request))

    def render_filters(self) -> SafeString:
        changelist = self._changelist
        filters = [(spec.title, spec.choices(changelist)) for spec in changelist.filter_specs]
        return render_fragment("admin/changelist/filters.jinja", filters=filters)

    def render_sidebar(self) -> SafeString:
        """Return the HTML of the admin's sidebar.

        Cached, since it depends only on the permissions, the path and the language.
        """
        request = self._request
        user: Any = request.user
        permissions = user.is_superuser or frozenset(user.get_all_permissions())
        cache_key = permissions, request.path, get_language()
        if not (sidebar := _sidebar_cache.get(cache_key)):
            if len(_sidebar_cache) >= MAX_CACHED_SIDEBARS:
                _sidebar_cache.clear()
            apps = self._changelist.model_admin.admin_site.get_app_list(request)
            context = {"available_apps": apps, "request": request}
            sidebar = render_to_string("admin/nav_sidebar.html", context)
            _sidebar_cache[cache_key] = sidebar
        return sidebar
