from typing import Any

from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from accounts.models import User, Viewer
from accounts.selectors.visible_names import build_name_expression, get_visible_name
from common.admin.filters import CreationTimeFilter
from common.admin.model_admins import KeysetPaginationAdmin
from common.admin.read_only import ReadOnlyAdmin
from common.db.search import normalize_search_text
from common.templatetags.formatting import format_hundredths, format_milliseconds
from judging.admin.rejudges import start_rejudge_and_redirect
from judging.engine.verdicts import SUBMISSION_VERDICTS
from judging.forms.languages import LANGUAGE_CHOICES
from judging.models import Submission
from judging.models.judgements import get_status_label
from problems.models import Problem

MAX_LITERAL_PROBLEM_IDS = 200


class VerdictFilter(admin.SimpleListFilter):
    title = _("verdict")
    parameter_name = "verdict"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [
            ("none", str(_("Not judged yet"))),
            *((verdict, get_status_label(verdict)) for verdict in SUBMISSION_VERDICTS),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (verdict := self.value()):
            return queryset
        return queryset.filter(verdict=verdict.replace("none", ""))


class LanguageFilter(admin.SimpleListFilter):
    """Django's default filter would scan every submission to list the languages."""

    title = _("language")
    parameter_name = "language"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return LANGUAGE_CHOICES

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(language=self.value()) if self.value() else queryset


@admin.register(Submission)
class SubmissionAdmin(KeysetPaginationAdmin, ReadOnlyAdmin):
    list_display = (
        *("id", "problem", "get_author_name", "language"),
        *("format_status", "format_score", "format_time", "created_at"),
    )
    list_filter = (VerdictFilter, LanguageFilter, ("created_at", CreationTimeFilter))
    list_select_related = ("user", "problem", "judgement")
    list_only_fields = (
        *("language", "created_at"),
        *(f"user__{name}" for name in ("username", "public_name", "has_private_username")),
        *(f"problem__{name}" for name in ("type", "number", "title")),
        *(f"judgement__{name}" for name in ("state", "verdict", "score", "time_ms")),
    )
    search_fields = ("problem__title",)
    search_help_text = _("Search by username, problem ID, or part of a problem's title.")
    actions = ("rejudge_selected",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        if request.user.is_superuser:
            return Submission.objects.all()  # a redundant filter would prevent the index scan
        editable = Problem.objects.editable_by(request.user)
        return _filter_by_problems(Submission.objects.all(), editable)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        for submission in changelist.result_list:
            submission.author_name = get_visible_name(submission.user, request.user)
        return changelist

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[QuerySet[Submission], bool]:
        if not search_term:
            return queryset, False
        term = search_term.strip()
        if user_id := _find_user_id(term, request.user):
            return queryset.filter(user=user_id), False
        problems = Problem.objects.filter_by_reference(term)
        if not problems.exists():
            problems = Problem.objects.search(term)
        return _filter_by_problems(queryset, problems), False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A submission can be deleted only together with its problem or its user."""
        view_name = request.resolver_match.view_name if request.resolver_match else ""
        return request.user.is_superuser and not view_name.startswith("admin:judging_")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        pk = int(object_id) if object_id.isdecimal() else None
        return redirect(get_object_or_404(self.get_queryset(request), pk=pk))

    @admin.action(description=_("Rejudge selected submissions"), permissions=["view"])
    def rejudge_selected(
        self, request: HttpRequest, submissions: QuerySet[Submission]
    ) -> HttpResponse:
        count = submissions.count()
        subject = (
            f"submission {submissions[0].pk}" if count == 1 else f"{count:,} selected submissions"
        )
        return start_rejudge_and_redirect(request, submissions, subject)

    @admin.display(description=_("user"), ordering="user")
    def get_author_name(self, submission: Any) -> str:
        return str(submission.author_name)

    @admin.display(description=_("verdict"))
    def format_status(self, submission: Submission) -> str:
        return str(submission.current_judgement)

    @admin.display(description=_("score"))
    def format_score(self, submission: Submission) -> str:
        return format_hundredths(submission.current_judgement.score)

    @admin.display(description=_("time"))
    def format_time(self, submission: Submission) -> str:
        return format_milliseconds(submission.current_judgement.time_ms)


def _find_user_id(name: str, viewer: Viewer) -> int | None:
    """Match a public name, or a username that `viewer` may see."""
    all_users = User.objects.values_list("pk", flat=True)
    visible = all_users.alias(name=build_name_expression(viewer)).filter(name=F("username"))
    for matches in (
        visible.filter(username=name),
        all_users.filter(public_name=name),
        # The case-insensitive match is last, since it scans every name.
        visible.filter(search_key__startswith=normalize_search_text(name), username__iexact=name),
    ):
        if user_ids := list(matches[:1]):
            return user_ids[0]
    return None


def _filter_by_problems(
    submissions: QuerySet[Submission], problems: QuerySet[Problem]
) -> QuerySet[Submission]:
    """Keep the `submissions` to `problems`.

    With literal ids instead of a subquery, the planner can estimate the number of rows.
    """
    problem_ids = list(problems.order_by().values_list("pk", flat=True)[:MAX_LITERAL_PROBLEM_IDS])
    is_complete = len(problem_ids) < MAX_LITERAL_PROBLEM_IDS
    return submissions.filter(problem__in=problem_ids if is_complete else problems)
