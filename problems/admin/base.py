from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.selectors.users import get_authenticated_user
from common.admin.model_admins import DeferredJoinAdmin
from common.admin.object_tabs import ObjectTabsAdmin
from common.markdown.cache import prerender_markdown
from problems.models import Problem
from problems.services.deletion import delete_problem, delete_problems

from .images import PendingImagesForm


class BaseProblemAdmin(ObjectTabsAdmin, DeferredJoinAdmin):
    """The base of the problem admin and the paper admin."""

    list_display_links = ("display_id", "title")
    list_select_related: ClassVar[tuple[str, ...]] = ("owner",)
    search_fields = ("title",)
    autocomplete_fields = ("tags", "owner")
    delete_confirmation_template = "admin/problems/delete.html"
    delete_selected_confirmation_template = "admin/problems/delete_selected.html"

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return queryset.search(search_term), False

    def get_fieldsets(self, request: HttpRequest, obj: Problem | None = None) -> Any:
        fieldsets: list[Any] = [
            (None, {"fields": ["title", "statement", ("difficulty", "visibility"), "tags"]})
        ]
        if request.user.is_superuser:
            fieldsets.append((_("ID and owner"), {"fields": ["type", "number", "owner"]}))
        return fieldsets

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        """Render the statement first, since Django validates and saves inside one transaction."""
        with prerender_markdown(self.get_posted_statement(request)):
            return super().changeform_view(request, object_id, *args, **kwargs)

    def get_posted_statement(self, request: HttpRequest) -> str:
        """Return the statement as the form will clean it."""
        return request.POST.get("statement", "").strip()

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"owner": request.user.pk}

    def save_model(self, request: HttpRequest, obj: Problem, form: Any, change: bool) -> None:
        obj.owner_id = obj.owner_id or get_authenticated_user(request).pk
        obj.save()
        if isinstance(form, PendingImagesForm):
            form.save_images()

    def delete_model(self, request: HttpRequest, obj: Problem) -> None:
        delete_problem(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        delete_problems(queryset)

    @admin.display(description=gettext_lazy("ID"), ordering="number")
    def display_id(self, problem: Problem) -> str:
        return problem.display_id
