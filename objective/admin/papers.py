from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.selectors.users import get_authenticated_user
from common.admin.object_tabs import ObjectRoute
from objective.models import Attempt, Paper, PaperSettings, Question
from objective.services.edits import record_edit
from problems.admin.base import BaseProblemAdmin
from problems.admin.deletion import list_deletion_errors
from problems.admin.images import upload_image
from problems.messages import catalog
from problems.models import Problem

from . import attempts, questions, regrades, results
from .forms import PaperForm
from .pages import PAPER_PAGES

PAPER_ROUTES = [
    ObjectRoute("questions/", questions.question_list, "questions"),
    ObjectRoute("questions/order/", questions.question_reorder, "reorder"),
    ObjectRoute("questions/export.<str:extension>", questions.question_export, "export_questions"),
    ObjectRoute("questions/template.<str:extension>", questions.import_template, "template"),
    ObjectRoute("questions/add/", questions.question_edit, "add_question"),
    ObjectRoute("questions/preview/", questions.question_preview, "preview"),
    ObjectRoute("questions/picture/", upload_image, "upload_image"),
    ObjectRoute("questions/<uuid:uuid>/", questions.question_edit, "question"),
    ObjectRoute("questions/<uuid:uuid>/delete/", questions.question_delete, "delete_question"),
    ObjectRoute("questions/<uuid:uuid>/key/", regrades.answer_key_edit, "answer_key"),
    ObjectRoute("regrade/", regrades.paper_regrade, "regrade"),
    ObjectRoute("changes/", regrades.change_history, "changes"),
    ObjectRoute("results/", results.results_grid, "results"),
    ObjectRoute("results/export.<str:extension>", results.results_export, "export_results"),
    ObjectRoute("attempts/", attempts.attempt_list, "attempts"),
    ObjectRoute("attempts/<int:attempt_id>/", attempts.attempt_detail, "attempt"),
    ObjectRoute("analysis/", results.item_analysis, "analysis"),
    ObjectRoute("analysis/export.csv", results.analysis_export, "export_analysis"),
]


class PaperSettingsInline(admin.StackedInline[PaperSettings, Paper]):
    model = PaperSettings
    can_delete = False
    min_num = 1


@admin.register(Paper)
class PaperAdmin(BaseProblemAdmin):
    form = PaperForm
    inlines = (PaperSettingsInline,)
    list_display = ("display_id", "title", "visibility", "questions_link", "results_link", "owner")
    list_filter = ("visibility",)

    def get_queryset(self, request: HttpRequest) -> Any:
        papers = Paper.objects.editable_by(request.user).filter(kind=Problem.Kind.PAPER)
        counted_attempts = Attempt.objects.filter(is_counted=True)
        return papers.annotate(
            question_count=_build_count_subquery(Question.objects.all(), Count("pk")),
            student_count=_build_count_subquery(counted_attempts, Count("user", distinct=True)),
        )

    def get_object_routes(self) -> list[ObjectRoute]:
        return [*super().get_object_routes(), *PAPER_ROUTES]

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        super().save_formset(request, form, formset, change)
        for settings_form in formset.forms:
            changed_fields = settings_form.changed_data
            with translation.override(None):  # the labels are stored in the history
                labels = [str(settings_form[name].label).lower() for name in changed_fields]
            if labels:
                summary = catalog.PAPER_SETTINGS_CHANGED.with_parameters(names=", ".join(labels))
                record_edit(form.instance, summary, author=get_authenticated_user(request))
            if "partial_credit" in changed_fields:
                _suggest_regrade(request, form.instance)

    def response_add(self, request: HttpRequest, obj: Paper, *args: Any) -> HttpResponse:
        if "_save" in request.POST:
            return redirect(PAPER_PAGES.get_url("questions", obj))
        return super().response_add(request, obj, *args)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Give counts instead of listing every row. Only admins can delete students' attempts."""
        attempt_count = Attempt.objects.filter(paper__in=objs).count()
        counts = {_("papers"): len(objs), _("attempts"): attempt_count}
        errors = list_deletion_errors(get_authenticated_user(request), objs)
        return list(map(str, objs)), counts, set(), errors

    @admin.display(description=gettext_lazy("Questions"))
    def questions_link(self, paper: Any) -> str:
        count = paper.question_count or 0
        text = ngettext("%(count)s question", "%(count)s questions", count)
        return _render_page_link("questions", paper, text % {"count": count})

    @admin.display(description=gettext_lazy("Results"))
    def results_link(self, paper: Any) -> str:
        count = paper.student_count or 0
        text = ngettext("%(count)s student", "%(count)s students", count)
        return _render_page_link("results", paper, text % {"count": count})


def _build_count_subquery(queryset: QuerySet[Any], count: Count) -> Subquery:
    rows = queryset.filter(paper=OuterRef("pk")).order_by().values("paper")
    return Subquery(rows.annotate(row_count=count).values("row_count"))


def _render_page_link(page_name: str, paper: Problem, text: str) -> str:
    return format_html('<a href="{}">{}</a>', PAPER_PAGES.get_url(page_name, paper), text)


def _suggest_regrade(request: HttpRequest, paper: Problem) -> None:
    if paper.attempts.submitted().exists():
        link = _render_page_link("regrade", paper, _("Preview a regrade"))
        message = format_html("{} {}", _("Earlier attempts keep their scores."), link)
        messages.warning(request, message)
