from typing import Any

from django.contrib import admin
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from common.admin.filters import CreationTimeFilter
from common.admin.model_admins import KeysetPaginationAdmin
from common.admin.read_only import ReadOnlyAdmin
from judging.models import LlmCall


@admin.register(LlmCall)
class LlmCallAdmin(KeysetPaginationAdmin, ReadOnlyAdmin):
    list_display = (
        "created_at",
        "user",
        "get_submission_id",
        "model",
        "prompt_tokens",
        "completion_tokens",
        "status",
    )
    list_display_links = None
    list_filter = (("created_at", CreationTimeFilter),)
    list_select_related = ("user",)
    search_fields = ("=user__username",)
    search_help_text = _("Search by username. Calls without a user were made by rejudges.")

    @admin.display(description=_("Submission"), ordering="submission_id")
    def get_submission_id(self, call: LlmCall) -> int | None:
        return call.submission_id

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response = super().changelist_view(request, extra_context)
        context = getattr(response, "context_data", None) or {}
        # Totals of the whole table are slow, so they are shown only when the count is requested.
        changelist = context.get("cl")
        if changelist and (
            changelist.is_counted or changelist.query or changelist.has_active_filters
        ):
            context["subtitle"] = _format_usage_totals(changelist.queryset)
        return response


def _format_usage_totals(calls: Any) -> str:
    totals = calls.aggregate(
        calls=Count("pk"),
        prompt=Sum("prompt_tokens", default=0),
        completion=Sum("completion_tokens", default=0),
    )
    message = ngettext(
        "%(calls)s call. Prompt tokens: %(prompt)s. Completion tokens: %(completion)s.",
        "%(calls)s calls. Prompt tokens: %(prompt)s. Completion tokens: %(completion)s.",
        totals["calls"],
    )
    return message % {name: f"{total:,}" for name, total in totals.items()}
