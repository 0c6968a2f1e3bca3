from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from accounts.selectors.visible_names import build_name_expression
from common.pagination import get_page
from contests.models import ActivitySubmission
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from courses.models import AccessLevel, Enrollment


@require_safe
@activity_view()
def list_submissions(view_context: ActivityViewContext) -> HttpResponse:
    """List the user's own submissions, or everyone's for staff."""
    activity, is_staff = view_context.activity, view_context.access_level >= AccessLevel.ASSISTANT
    if not (is_staff or (view_context.participation and view_context.can_view_problems)):
        raise Http404
    matches = _filter_submissions(view_context, is_staff=is_staff)
    # Paginate on an index, then load only the rows of the page.
    page = get_page(view_context.request, matches.order_by("-submission_id").only("pk"))
    rows = ActivitySubmission.objects.filter(pk__in=[row.pk for row in page]).for_lists()
    if is_staff and activity.course_id:
        roster_name = Enrollment.build_name_subquery(activity.course_id, "submission__user")
        rows = rows.annotate(name=roster_name)
    return view_context.render(
        "contests/submission_list.html",
        page=page,
        activity_submissions=rows,
        shows_verdicts=is_staff or activity.is_result_visible(is_paper=False),
    )


@require_safe
@activity_view()
def show_submission(view_context: ActivityViewContext, submission: UUID) -> HttpResponse:
    """Show the user's own code without its result, which may be hidden."""
    if not (view_context.participation and view_context.can_view_problems):
        raise Http404
    own = view_context.participation.activity_submissions
    activity_submission = get_object_or_404(
        own.select_related("submission", "activity_problem"), submission__uuid=submission
    )
    return view_context.render(
        "contests/activity_submission_detail.html",
        activity_problem=activity_submission.activity_problem,
        submission=activity_submission.submission,
    )


def _filter_submissions(
    view_context: ActivityViewContext, *, is_staff: bool
) -> QuerySet[ActivitySubmission]:
    """Apply the query parameters `item` (a problem label) and, for staff, `user`."""
    activity, query = view_context.activity, view_context.request.GET
    activity_problems = activity.activity_problems.all()
    if label := query.get("item"):
        activity_problems = activity_problems.filter(label=label[:2].upper())
    activity_problem_ids = list(activity_problems.values_list("pk", flat=True))
    submissions = ActivitySubmission.objects.filter(activity_problem__in=activity_problem_ids)
    if not is_staff:
        return submissions.filter(participation=view_context.participation)
    if name := query.get("user", "").strip()[:150]:
        visible_name = build_name_expression(view_context.user, "user")
        matches = activity.participations.alias(name=visible_name).filter(name__iexact=name)
        return submissions.filter(participation__in=matches)
    return submissions
