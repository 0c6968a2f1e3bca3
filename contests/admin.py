"""A searchable list of activities. They are managed on the site, not in the admin."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.selectors.visible_names import get_name_replacements, replace_usernames
from common.admin.redirects import RedirectingAdmin
from contests.models import Activity


@admin.register(Activity)
class ActivityAdmin(RedirectingAdmin):
    list_display = ("title", "kind", "course", "starts_at", "ends_at", "is_published")
    list_filter = ("kind",)
    list_select_related = ("course",)
    search_fields = ("title",)
    ordering = ("-ends_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Activity]:
        return Activity.objects.staffed_by(request.user)

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        """Hide private usernames in the log, since a jury member may not be allowed to see them."""
        response = super().history_view(request, object_id, extra_context)
        if context := getattr(response, "context_data", None):
            usernames = context["object"].participations.values_list("user__username", flat=True)
            names = get_name_replacements(request.user, usernames)
            for log_entry in context["action_list"]:
                log_entry.change_message = replace_usernames(log_entry.change_message, names)
        return response
