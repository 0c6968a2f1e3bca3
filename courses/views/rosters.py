"""The roster import and password resets. Both end on a printable page of credentials."""

from collections import Counter

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from common.spreadsheets.previews import TablePreview
from common.views import get_posted_id, report_errors
from courses.forms import RosterUploadForm, UsernamePrefixForm
from courses.models import AccessLevel
from courses.policies import get_resettable_enrollments
from courses.rosters.columns import ROSTER_SCHEMA
from courses.rosters.parser import parse_roster
from courses.selectors.roster_plan import ImportAction, plan_roster_import
from courses.services import passwords as password_services
from courses.services.passwords import IssuedCredential
from courses.services.roster_import import apply_roster_import
from courses.views.context import CourseViewContext
from courses.views.decorators import course_view


@course_view(AccessLevel.MANAGER)
def import_roster(view_context: CourseViewContext) -> HttpResponse:
    """Show the upload form, then the preview. Import the roster when the preview is confirmed."""
    request, course, author = view_context.request, view_context.course, view_context.user
    if "upload" in request.POST:  # the token of a file that was uploaded earlier
        form = UsernamePrefixForm(request.POST, label_suffix="")
    else:
        form = RosterUploadForm(request.POST or None, request.FILES or None, label_suffix="")
        if not form.is_valid():
            return view_context.render("courses/roster_upload.html", form=form)
    preview = TablePreview(request, ROSTER_SCHEMA)
    rows = parse_roster(preview.table, preview.diagnostics)
    steps = []
    if form.is_valid():
        prefix = form.cleaned_data["prefix"]
        steps = plan_roster_import(course, rows, prefix, preview.diagnostics, author=author)
    # The confirmation does not cover the actions, since an interrupted import changes them.
    previewed_rows = [(step.row, step.enrollment.user.username) for step in steps]
    if preview.check_confirmation(previewed_rows) and steps:
        try:
            credentials = apply_roster_import(course, steps, author=author)
        except ValidationError as error:
            preview.diagnostics.add_error("", "", error.messages[0])
        else:
            preview.delete_upload()
            if credentials:
                return _render_credentials(view_context, credentials)
            return redirect("enrollment-list", course.uuid)
    action_counts = Counter(step.action for step in steps)
    return view_context.render(
        "courses/roster_preview.html",
        form=form,
        preview=preview,
        steps=steps,
        action_counts=sorted(action_counts.items()),
        has_invitations=ImportAction.INVITE in action_counts,
    )


@require_POST
@course_view(AccessLevel.MANAGER)
def reset_passwords(view_context: CourseViewContext) -> HttpResponse:
    """Reset the password of the posted `enrollment`, or of every student who never signed in.

    The second case replaces a lost printout of initial passwords.
    """
    request, course, author = view_context.request, view_context.course, view_context.user
    if "enrollment" in request.POST:
        enrollment_ids = [get_posted_id(request, "enrollment")]
    else:
        enrollments = get_resettable_enrollments(course, author).filter(user__last_login=None)
        enrollment_ids = list(enrollments.values_list("pk", flat=True))
    with report_errors(request):
        if enrollment_ids:
            credentials = password_services.reset_passwords(course, enrollment_ids, author=author)
            return _render_credentials(view_context, credentials)
    return redirect("enrollment-list", course.uuid)


def _render_credentials(
    view_context: CourseViewContext, credentials: list[IssuedCredential]
) -> HttpResponse:
    # The course list shows the student's due work, which the site's home page does not.
    site_url = view_context.request.build_absolute_uri(reverse("course-list"))
    return view_context.render(
        "courses/issued_credentials.html", credentials=credentials, site_url=site_url
    )
