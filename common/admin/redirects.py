from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from common.admin.read_only import ReadOnlyAdmin


class RedirectingAdmin(ReadOnlyAdmin):
    """A read-only list whose rows open `get_absolute_url()` in place of a change form."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        pk = int(object_id) if object_id.isdecimal() else None
        return redirect(get_object_or_404(self.get_queryset(request), pk=pk))
