"""The "Import a package" page."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.policies import is_setter
from accounts.selectors.users import get_authenticated_user
from common.diagnostics import PackageError
from problems.models import Problem
from problems.services.imports import ImportResult, import_package, replace_package

from .pages import EDITOR_PAGES


class ImportForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Package"),
        widget=forms.FileInput(attrs={"accept": ".zip,.xml"}),
        help_text=gettext_lazy(
            "A bundle, a zip of tests, or a DMOJ, Polygon, Kattis, Hydro or FPS package."
        ),
    )
    publish = forms.BooleanField(
        label=gettext_lazy("Make it public"),
        required=False,
        help_text=gettext_lazy(
            "Otherwise, a new problem is private and an existing problem keeps its visibility."
        ),
    )


class PackageImportMixin(admin.ModelAdmin[Any]):
    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not is_setter(request.user):
            raise PermissionDenied
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid():
            file, publish = form.cleaned_data["file"], form.cleaned_data["publish"]
            try:
                return self.import_and_redirect(request, file, None, publish=publish)
            except PackageError as error:
                form.add_error("file", ValidationError(list(map(str, error.diagnostics))))
        fieldsets: Any = [(None, {"fields": list(form.fields)})]
        admin_form = AdminForm(form, fieldsets, {})  # type: ignore[arg-type]
        context = self.admin_site.each_context(request) | {"opts": self.opts}
        context |= {"title": _("Import a package"), "form": form, "admin_form": admin_form}
        return render(request, "admin/problems/import.html", context)

    def import_and_redirect(
        self, request: HttpRequest, file: Any, target: Problem | None, *, publish: bool
    ) -> HttpResponse:
        """Import `file` into `target`, or as new problems. Raise PackageError on failure."""
        user = get_authenticated_user(request)
        fields: dict[str, Any] = {"visibility": Problem.Visibility.PUBLIC} if publish else {}
        try:
            if target:
                result = replace_package(target, file, user=user)
            else:
                result = import_package(file, user=user, name=file.name, **fields)
        except PermissionDenied as error:
            raise PackageError.from_message(str(error)) from error
        for warning in self.get_import_warnings(result):
            messages.warning(request, warning)
        messages.success(request, _format_import_summary(result))
        if result.additional_problems:
            return redirect("admin:problems_problem_changelist")
        return redirect(EDITOR_PAGES.get_url("change", result.problem))

    def get_import_warnings(self, result: ImportResult) -> list[str]:
        return result.warnings


def _format_import_summary(result: ImportResult) -> str:
    is_public = result.problem.visibility == Problem.Visibility.PUBLIC
    if result.additional_problems and is_public:
        message = _("Imported %(count)s problems. They are public.")
    elif result.additional_problems:
        message = _("Imported %(count)s problems. They are private.")
    elif is_public:
        message = _("Imported %(problem)s. It is public.")
    else:
        message = _("Imported %(problem)s. It is private.")
    return message % {"problem": result.problem, "count": len(result.additional_problems) + 1}
