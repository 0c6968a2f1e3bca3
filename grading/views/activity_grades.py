"""An activity's grades, and the pages for grading one participant."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from common.forms import get_cleaned_data
from common.pagination import PAGE_SIZE
from common.spreadsheets.responses import build_download_response
from common.views import get_posted_id, report_errors
from contests.models import Participation, get_activity_attempts
from contests.selectors.reports import build_participation_report
from contests.services.participation_overrides import set_extension, set_withdrawn
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from contests.views.management import RESULTS_WITHHELD_MESSAGE
from courses.models import AccessLevel, Enrollment
from grading.forms import ExtensionForm, GradeOverrideForm
from grading.selectors.activity_grades import ActivityGradeSheet
from grading.services.overrides import set_grade_override
from grading.views.fragments import render_problem_cells
from objective.selectors.visible_questions import list_visible_questions
from objective.services.attempts import record_attempt_view

MAX_LISTED_SUBMISSIONS = 200


@require_safe
@activity_view(AccessLevel.ASSISTANT)
def show_activity_grades(view_context: ActivityViewContext) -> HttpResponse:
    query = view_context.request.GET
    sheet = ActivityGradeSheet(view_context.activity, view_context.user)
    participants = sheet.list_participants(query.get("q", ""))
    page = Paginator(participants, PAGE_SIZE).get_page(query.get("page"))
    return view_context.render(
        "grading/activity_grades.html",
        activity_problems=sheet.activity_problems,
        page=page,
        rows=[(row, render_problem_cells(row)) for row in sheet.build_rows(list(page))],
        internal_error_count=sheet.count_internal_errors(),
    )


@require_safe
@activity_view(AccessLevel.ASSISTANT)
def export_activity_grades(view_context: ActivityViewContext, extension: str) -> HttpResponse:
    rows = ActivityGradeSheet(view_context.activity, view_context.user).iter_export_rows()
    return build_download_response(f"{view_context.activity} grades", {"Grades": rows}, extension)


@activity_view(AccessLevel.ASSISTANT)
def grade_participant(view_context: ActivityViewContext, user_id: int) -> HttpResponse:
    request, activity = view_context.request, view_context.activity
    participation = get_object_or_404(activity.participations.select_related("user"), user=user_id)
    if request.method == "POST":
        if "activity_problem" in request.POST:
            _save_grade_override(view_context, participation)
        else:
            _update_participation(view_context, participation)
        return redirect("participant-grades", activity.uuid, user_id)
    attempts = get_activity_attempts(activity).submitted().filter(user=user_id)
    activity_submissions = participation.activity_submissions.for_lists()
    return view_context.render(
        "grading/participant_grades.html",
        graded_participation=participation,  # `participation` is the viewer's own
        enrollment=Enrollment.objects.filter(course=activity.course_id, user=user_id).first(),
        report=build_participation_report(activity, participation, is_for_staff=True),
        activity_submissions=activity_submissions[:MAX_LISTED_SUBMISSIONS],
        attempts=attempts.select_related("paper").defer("choices", "invalid_answers"),
        form=ExtensionForm(instance=participation),
    )


def _save_grade_override(view_context: ActivityViewContext, participation: Participation) -> None:
    request = view_context.request
    activity_problem = get_object_or_404(
        view_context.activity.activity_problems, pk=get_posted_id(request, "activity_problem")
    )
    success_message = _("The grade for %(label)s was saved.") % {"label": activity_problem.label}
    with report_errors(request, success_message):
        fields = get_cleaned_data(GradeOverrideForm(request.POST, activity_problem))
        set_grade_override(participation, activity_problem, **fields, author=view_context.user)


def _update_participation(view_context: ActivityViewContext, participation: Participation) -> None:
    """Disqualify or reinstate the participant, or save their extension."""
    view_context.require_access_level(AccessLevel.MANAGER)
    request, was_finalized = view_context.request, view_context.activity.is_finalized
    if "withdrawn" in request.POST:
        is_withdrawn = request.POST["withdrawn"] == "yes"
        if is_withdrawn:
            success_message = _("The participant was disqualified.")
        else:
            success_message = _("The participant was reinstated.")
        with report_errors(request, success_message):
            set_withdrawn(participation, is_withdrawn, author=view_context.user)
    else:
        _save_extension(view_context, participation)
    if was_finalized and not view_context.activity.is_finalized:
        messages.warning(request, RESULTS_WITHHELD_MESSAGE)


def _save_extension(view_context: ActivityViewContext, participation: Participation) -> None:
    request = view_context.request
    with report_errors(request, _("The extension was saved.")):
        fields = get_cleaned_data(ExtensionForm(request.POST, instance=participation))
        set_extension(participation, **fields, author=view_context.user)
        participation.refresh_from_db()
        if participation.is_extended and participation.has_closed:
            warning = _(
                "This participant still has no time left. "
                "If their timer has expired, add extra minutes."
            )
            messages.warning(request, warning)


@require_safe
@activity_view(AccessLevel.ASSISTANT)
def review_attempt(view_context: ActivityViewContext, attempt_uuid: UUID) -> HttpResponse:
    """Show a participant's answers to a paper, even to staff who cannot edit the paper."""
    activity, viewer = view_context.activity, view_context.user
    attempts = get_activity_attempts(activity).submitted().select_related("paper", "user")
    roster_name = Enrollment.build_name_subquery(activity.course_id, "user")
    attempt = get_object_or_404(attempts.annotate(roster_name=roster_name), uuid=attempt_uuid)
    return view_context.render(
        "grading/attempt_review.html",
        attempt=attempt,
        questions=list_visible_questions(attempt, record_attempt_view(viewer, attempt)),
        can_edit=attempt.paper.is_editable_by(viewer),
    )
