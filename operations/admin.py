from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import linebreaksbr
from django.utils.translation import gettext_lazy as _

from common.admin.filters import CreationTimeFilter
from common.admin.model_admins import KeysetPaginationAdmin
from common.admin.read_only import ReadOnlyAdmin

from .models import AuditEntry, Installation
from .selectors import status
from .selectors.health import get_health_errors
from .selectors.secrets import get_encryption_error

MAX_LISTED_ERRORS = 20
COMPONENT_LABELS = {
    "database": _("Database"),
    "storage": _("Storage"),
    "broker": _("Broker"),
    "workers": _("Workers"),
    "queue": _("Queue"),
    "encryption": _("Encryption key"),
}


class SuperuserReadOnlyAdmin(ReadOnlyAdmin):
    """A read-only admin for superusers only, since its pages reveal every setter's problems."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Installation)
class StatusAdmin(SuperuserReadOnlyAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        errors = get_health_errors() | {"encryption": get_encryption_error()}
        context = {
            **self.admin_site.each_context(request),
            "title": _("Status"),
            "components": [(COMPONENT_LABELS[name], error) for name, error in errors.items()],
            "queue_stats": status.list_queue_stats(),
            "workers": status.list_workers(),
            "recent_stats": status.get_recent_judgement_stats(),
            "internal_errors": status.list_internal_errors(MAX_LISTED_ERRORS),
        }
        return render(request, "admin/operations/status.html", context)


@admin.register(AuditEntry)
class AuditEntryAdmin(KeysetPaginationAdmin, SuperuserReadOnlyAdmin):
    list_display = fields = (
        "created_at",
        "username",
        "ip_address",
        "action",
        "status_code",
        "formatted_details",
    )
    list_filter = (("created_at", CreationTimeFilter),)
    date_hierarchy = "created_at"  # appears only when the list is counted
    search_fields = ("username", "ip_address", "action", "details")

    @admin.display(description=_("details"))
    def formatted_details(self, entry: AuditEntry) -> str:
        return linebreaksbr(entry.details)
