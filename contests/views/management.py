"""Pages on which staff create, configure and run an activity."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts.policies import is_setter
from common.forms import get_cleaned_data
from common.views import get_posted_id, report_errors
from contests.forms import ActivityForm, AddProblemsForm, ProblemPointsForm
from contests.models import Activity
from contests.services.activities import (
    build_activity,
    delete_activity,
    end_activity,
    release_results,
    save_activity,
    set_published,
)
from contests.services.activity_problems import (
    add_problems,
    move_problem_up,
    remove_problem,
    set_problem_points,
)
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel
from courses.views.context import CourseViewContext, ViewContext
from courses.views.decorators import course_view

RESULTS_WITHHELD_MESSAGE = gettext_lazy(
    "A participant now has more time, so the results are hidden until it ends."
)


@login_required
def create_contest(request: HttpRequest) -> HttpResponse:
    if not is_setter(request.user):
        raise PermissionDenied(_("Only setters and teachers can create a contest."))
    return _handle_activity_form(
        ViewContext(request, AccessLevel.MANAGER), build_activity(Activity.Kind.CONTEST, None)
    )


@course_view(AccessLevel.MANAGER)
def create_activity(view_context: CourseViewContext, kind: str) -> HttpResponse:
    if kind not in Activity.Kind.values:
        raise Http404
    return _handle_activity_form(
        view_context, build_activity(Activity.Kind(kind), view_context.course)
    )


@activity_view(AccessLevel.MANAGER)
def edit_settings(view_context: ActivityViewContext) -> HttpResponse:
    # Edit a copy, so that the page header does not show the values of an invalid form.
    return _handle_activity_form(view_context, Activity.objects.get(pk=view_context.activity.pk))


def _handle_activity_form(view_context: ViewContext, activity: Activity) -> HttpResponse:
    request, was_finalized = view_context.request, activity.is_finalized
    form = ActivityForm(request.POST or None, instance=activity, author=view_context.user)
    if not form.is_valid():
        return view_context.render(
            "contests/activity_settings.html" if activity.pk else "contests/activity_create.html",
            form=form,
        )
    with translation.override("en"):  # the audit log is always in English
        changes = ", ".join(str(form[name].label).lower() for name in form.changed_data)
    summary = f"Changed: {changes or 'nothing'}." if activity.pk else "Created."
    save_activity(
        activity,
        author=view_context.user,
        summary=summary,
        jury_members=form.cleaned_data.get("jury_members"),
    )
    if was_finalized and not activity.is_finalized:
        messages.warning(request, RESULTS_WITHHELD_MESSAGE)
    return redirect(activity)


@require_POST
@activity_view(AccessLevel.MANAGER)
def run_action(view_context: ActivityViewContext) -> HttpResponse:
    activity, author = view_context.activity, view_context.user
    actions: dict[str, Callable[[], None]] = {
        "publish": lambda: set_published(activity, True, author=author),
        "unpublish": lambda: set_published(activity, False, author=author),
        "end": lambda: end_activity(activity, author=author),
        "release": lambda: release_results(activity, author=author),
        "delete": lambda: delete_activity(activity, author=author),
    }
    if (action := actions.get(view_context.request.POST.get("action", ""))) is None:
        raise Http404
    with report_errors(view_context.request):
        action()
    return redirect(activity if activity.pk else activity.course or "contest-list")


@require_POST
@activity_view(AccessLevel.MANAGER)
def update_problems(view_context: ActivityViewContext) -> HttpResponse:
    request, activity, author = view_context.request, view_context.activity, view_context.user
    with report_errors(request):
        if "activity_problem" not in request.POST:
            references = get_cleaned_data(AddProblemsForm(request.POST))["problems"]
            add_problems(activity, references, author=author)
            return redirect(activity)
        activity_problem_id = get_posted_id(request, "activity_problem")
        activity_problem = get_object_or_404(activity.activity_problems, pk=activity_problem_id)
        if "up" in request.POST:
            move_problem_up(activity_problem)
        elif "remove" in request.POST:
            remove_problem(activity_problem, author=author)
        else:
            points = get_cleaned_data(ProblemPointsForm(request.POST))["points"]
            set_problem_points(activity_problem, points, author=author)
    return redirect(activity)
