from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.policies import is_setter
from accounts.selectors.users import get_authenticated_user
from problems.models import Problem
from remote.forms import RemoteProblemForm, RemoteSiteForm
from remote.models import RemoteProblem, RemoteSite
from remote.selectors import list_unfinished_site_judgements
from remote.services.problems import save_remote_problem
from remote.services.sites import check_site_connection


@admin.register(RemoteSite)
class RemoteSiteAdmin(admin.ModelAdmin[RemoteSite]):
    form = RemoteSiteForm
    fields = ("name", "protocol", "base_url", "username", "new_password")
    list_display = ("name", "base_url", "count_pending_submissions", "format_status")

    def _is_superuser(self, request: HttpRequest, obj: Any = None) -> bool:
        """Allow only superusers, because the server sends requests to the site's `base_url`."""
        return request.user.is_superuser

    has_view_permission = has_change_permission = has_delete_permission = _is_superuser
    has_add_permission = _is_superuser

    def save_model(self, request: HttpRequest, obj: RemoteSite, form: Any, change: bool) -> None:
        obj.save()
        transaction.on_commit(partial(_report_connection_check, request, obj))

    @admin.display(description=_("Pending submissions"))
    def count_pending_submissions(self, site: RemoteSite) -> int:
        return list_unfinished_site_judgements(site).count()

    @admin.display(description=_("Status"))
    def format_status(self, site: RemoteSite) -> str:
        return site.last_error or str(_("The last request succeeded."))


def _report_connection_check(request: HttpRequest, site: RemoteSite) -> None:
    if error := check_site_connection(site):
        messages.warning(request, _("The bot could not sign in. %(error)s") % {"error": error})
    else:
        messages.success(request, _("The bot has signed in."))


@admin.register(RemoteProblem)
class RemoteProblemAdmin(admin.ModelAdmin[RemoteProblem]):
    list_display = ("problem", "site", "remote_id")
    list_select_related = ("problem", "site")
    list_filter = ("site",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[RemoteProblem]:
        return RemoteProblem.objects.filter(problem__in=Problem.objects.editable_by(request.user))

    def _is_setter(self, request: HttpRequest, obj: Any = None) -> bool:
        return is_setter(request.user)

    has_module_permission = has_view_permission = _is_setter
    has_add_permission = has_change_permission = _is_setter

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # it is deleted with its problem

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        """Replace Django's view, which would hold a transaction open during the remote request."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        instance = self.get_object(request, object_id) if object_id else RemoteProblem()
        if instance is None:
            raise Http404
        data = request.POST if request.method == "POST" else None
        form = RemoteProblemForm(data, instance=instance)
        if form.is_valid():
            user = get_authenticated_user(request)
            copy_statement = form.cleaned_data.get("copy_statement", False)
            try:
                save_remote_problem(instance, user=user, copy_statement=copy_statement)
            except ValidationError as error:
                form.add_error(None, error.messages)
            else:
                names = {"site": instance.site, "problem": instance.problem}
                messages.success(request, _("%(site)s now judges %(problem)s.") % names)
                return redirect("admin:problems_problem_change", instance.problem_id)
        context = self.admin_site.each_context(request) | {
            "title": instance.problem if object_id else _("Add a remote problem"),
            "problem": instance.problem if object_id else None,
            "form": form,
            "has_sites": RemoteSite.objects.exists(),
        }
        return render(request, "admin/remote/remote_problem_form.html", context)
