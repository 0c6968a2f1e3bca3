"""Extra admin pages that belong to one object, such as the tabs of a problem or a paper."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse

from common.types import View


class ObjectRoute(NamedTuple):
    route: str  # follows `<int:pk>/`
    view: View  # called as `view(request, obj, **url_kwargs)`
    name: str  # follows `<app_label>_<model_name>_`


@dataclass(frozen=True)
class ObjectPages:
    """Builds the URLs and renders the templates of one model's object pages."""

    route_prefix: str  # such as "admin:problems_problem"
    context_name: str  # the template variable that holds the object

    def get_url(self, name: str, obj: Model, *args: object) -> str:
        return reverse(f"{self.route_prefix}_{name}", args=[obj.pk, *args])

    def render(
        self, request: HttpRequest, obj: Model, template_name: str, /, **context: Any
    ) -> HttpResponse:
        defaults = {self.context_name: obj, "is_nav_sidebar_enabled": False}
        context = admin.site.each_context(request) | defaults | context
        return render(request, template_name, context)


class ObjectTabsAdmin(admin.ModelAdmin[Any]):
    """Serves `get_object_routes` to users who may change the object."""

    def get_object_routes(self) -> list[ObjectRoute]:
        return []

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        patterns = [
            path(f"<int:pk>/{route}", self._wrap_object_view(view), name=f"{prefix}_{name}")
            for route, view, name in self.get_object_routes()
        ]
        return [*patterns, *super().get_urls()]

    def _wrap_object_view(self, view: View) -> View:
        def object_view(request: HttpRequest, pk: int, **url_kwargs: Any) -> Any:
            if not self.has_change_permission(request):
                raise PermissionDenied
            # A subquery, so that the object has none of the changelist's joins or deferred fields.
            permitted_pks = self.get_queryset(request).values("pk")
            model: Any = self.opts.concrete_model
            obj = get_object_or_404(model, pk=pk, pk__in=permitted_pks)
            return view(request, obj, **url_kwargs)

        return self.admin_site.admin_view(object_view)
