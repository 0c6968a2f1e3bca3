"""The problem editor's Rejudge tab."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.selectors.users import get_authenticated_user
from common.admin.object_tabs import ObjectRoute, ObjectTabsAdmin
from judging.admin.rejudges import start_rejudge_and_redirect
from judging.forms.rejudges import RejudgeForm
from judging.selectors.rejudges import list_visible_rejudges
from problems.admin.pages import EDITOR_PAGES
from problems.models import Problem

MAX_LISTED_REJUDGES = 20


class RejudgeTabMixin(ObjectTabsAdmin):
    def get_object_routes(self) -> list[ObjectRoute]:
        return [*super().get_object_routes(), ObjectRoute("rejudge/", rejudge_view, "rejudge")]


@require_http_methods(["GET", "HEAD", "POST"])
def rejudge_view(request: HttpRequest, problem: Problem) -> HttpResponse:
    form = RejudgeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        subject = f"{problem} (filtered)" if any(form.cleaned_data.values()) else str(problem)
        return start_rejudge_and_redirect(request, form.filter_submissions(problem), subject)
    rejudges = list_visible_rejudges(get_authenticated_user(request))
    rejudges = rejudges.filter(judgements__submission__problem=problem).distinct()
    return EDITOR_PAGES.render(
        request,
        problem,
        "admin/judging/rejudge_tab.html",
        title=_("Rejudge"),
        form=form,
        submission_count=problem.submissions.count(),
        rejudges=rejudges[:MAX_LISTED_REJUDGES],
    )
