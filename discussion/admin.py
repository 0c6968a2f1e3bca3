"""Admin pages for posts and mutes. A moderator sees only the problems that they can edit."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.policies import is_setter
from accounts.selectors.users import get_authenticated_user
from accounts.selectors.visible_names import build_name_expression
from common.admin.read_only import ReadOnlyAdmin
from discussion.models import Mute, Post, Report
from discussion.services.moderation import close_reports, hide_posts, update_post_flags

DEFERRED_PROBLEM_FIELDS = ("problem__statement", "problem__statement_html")


class ModerationAdmin(ReadOnlyAdmin):
    list_display_links = None
    list_per_page = 50

    def has_module_permission(self, request: HttpRequest) -> bool:
        return is_setter(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return is_setter(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Allow setters, since the admin also checks this when it deletes a problem with posts."""
        return is_setter(request.user)

    @admin.display(description=_("user"), ordering="visible_name")
    def user_name(self, row: Any) -> str:
        return str(row.visible_name)


class ReportedFilter(admin.SimpleListFilter):
    title, parameter_name = _("reports"), "reported"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", gettext("Reported"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Post]) -> QuerySet[Post]:
        reported_posts = Report.objects.filter(is_open=True).values("post")
        return queryset.filter(pk__in=reported_posts) if self.value() else queryset


@admin.register(Post)
class PostAdmin(ModerationAdmin):
    list_display = (
        "excerpt",
        "problem",
        "user_name",
        "created_at",
        "open_report_count",
        "is_hidden",
    )
    list_filter = (ReportedFilter, "is_hidden", "is_spoiler")
    search_fields = ("text", "=visible_name")
    fields = ("problem", "user_name", "created_at", "text")
    ordering = ("-pk",)
    actions = ("hide_selected", "restore_selected", "dismiss_reports")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Post]:
        reports = Report.objects.filter(post=OuterRef("pk"), is_open=True).order_by()
        report_counts = reports.values("post").annotate(count=Count("pk")).values("count")
        posts = Post.objects.moderated_by(request.user).select_related("problem", "author")
        posts = posts.annotate(visible_name=build_name_expression(request.user, "author"))
        posts = posts.defer("html", "redacted_html", *DEFERRED_PROBLEM_FIELDS)
        return posts.annotate(report_count=Subquery(report_counts))

    @admin.display(description=_("text"))
    def excerpt(self, post: Post) -> str:
        if post.is_deleted and not self.open_report_count(post):
            return gettext("Deleted by the author.")
        text = Truncator(post.text).chars(100) or gettext("Deleted by the author.")
        return format_html('<a href="{}">{}</a>', post.get_absolute_url(), text)

    @admin.display(description=_("reports"))
    def open_report_count(self, post: Any) -> int:
        return post.report_count or 0

    @admin.action(description=_("Hide selected posts"))
    def hide_selected(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        hide_posts(posts, moderator=get_authenticated_user(request))
        self.message_user(request, gettext("The selected posts were hidden."))

    @admin.action(description=_("Restore selected posts"))
    def restore_selected(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        update_post_flags(posts, "restore", moderator=get_authenticated_user(request))
        self.message_user(request, gettext("The selected posts were restored."))

    @admin.action(description=_("Dismiss reports on selected posts"))
    def dismiss_reports(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        close_reports(posts, moderator=get_authenticated_user(request))
        self.message_user(request, gettext("The reports were dismissed."))


@admin.register(Mute)
class MuteAdmin(ModerationAdmin):
    """Deleting a mute unmutes the user."""

    list_display = fields = ("user_name", "scope", "expires_at", "reason")
    search_fields = ("visible_name",)
    ordering = ("-expires_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Mute]:
        mutes = Mute.objects.moderated_by(request.user).active()
        mutes = mutes.annotate(visible_name=build_name_expression(request.user, "user"))
        return mutes.select_related("user", "problem").defer(*DEFERRED_PROBLEM_FIELDS)

    @admin.display(description=_("problem"))
    def scope(self, mute: Mute) -> str:
        return str(mute.problem or gettext("All problems"))
