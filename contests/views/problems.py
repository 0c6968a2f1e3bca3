"""A problem or a paper, shown inside its activity."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from contests.models import ActivityProblem, get_activity_attempts
from contests.policies.access import REVOKED_PROBLEM_MESSAGE
from contests.policies.drafts import accepts_drafts, accepts_editor_code
from contests.views.context import ActivityViewContext
from contests.views.decorators import activity_view
from contests.views.drafts import build_draft_context, build_outbox_config
from courses.models import AccessLevel
from judging.models import Submission
from judging.selectors.problem_page import build_problem_context


@require_safe
@activity_view()
def show_problem(view_context: ActivityViewContext, label: str) -> HttpResponse:
    activity, participation = view_context.activity, view_context.participation
    if participation and not view_context.can_view_problems:
        return redirect(activity)
    activity_problem = view_context.get_activity_problem(label)
    if activity_problem.is_third_party:
        running_ids = [activity.pk] if participation and participation.is_open else []
        available = activity.activity_problems.available(running_ids)
        if not available.filter(pk=activity_problem.pk).exists():
            raise PermissionDenied(REVOKED_PROBLEM_MESSAGE)
    if activity_problem.problem.is_paper:
        return _render_paper(view_context, activity_problem)
    return _render_coding_problem(view_context, activity_problem)


def _render_coding_problem(
    view_context: ActivityViewContext, activity_problem: ActivityProblem
) -> HttpResponse:
    request, activity, problem = (
        view_context.request,
        view_context.activity,
        activity_problem.problem,
    )
    participation = view_context.participation
    own_submissions = Submission.objects.submitted_by(request.user).filter(problem=problem)
    language_settings = activity if view_context.access_level >= AccessLevel.ASSISTANT else None
    context: dict[str, Any] = {
        "activity_problem": activity_problem,
        "activity_problems": activity.activity_problems.only("label", "activity"),
    }
    if participation and participation.is_open:
        language_settings = activity
        submit_path = reverse("submission-create", args=[problem.display_id])
        context["submit_url"] = f"{submit_path}?contest_id={activity.uuid}"
        if not activity.counts_as_practice:  # the editor must not restore code from elsewhere
            own_submissions = Submission.objects.filter(
                user=view_context.user,
                problem=problem,
                activity_submissions__participation=participation,
            )
            context |= {"draft_scope": f":{activity.uuid}", "tags": (), "has_hidden_tags": False}
        if accepts_drafts(participation, activity_problem):
            context |= build_draft_context(participation, activity_problem)
        elif accepts_editor_code(activity_problem):
            context["retry_config"] = build_outbox_config(
                "activity-submission-retry", participation, activity_problem
            )
    problem_context = build_problem_context(request, problem, own_submissions, language_settings)
    return view_context.render("problems/problem_detail.html", **problem_context | context)


def _render_paper(
    view_context: ActivityViewContext, activity_problem: ActivityProblem
) -> HttpResponse:
    activity, paper, user = (
        view_context.activity,
        activity_problem.problem,
        view_context.request.user,
    )
    own_attempts = get_activity_attempts(activity).filter(paper=paper, user=user.pk)
    attempts = list(own_attempts.defer("choices", "invalid_answers"))
    for attempt in attempts:
        if attempt.submitted_at is None:
            return redirect(attempt)
    allows_practice = activity.is_finalized or view_context.access_level >= AccessLevel.ASSISTANT
    return view_context.render(
        "contests/paper_detail.html",
        activity_problem=activity_problem,
        attempts=attempts,
        remaining_attempt_count=activity.max_paper_attempts - len(attempts),
        question_count=paper.questions.count(),
        shows_scores=activity.is_result_visible(is_paper=True),
        can_practice=allows_practice and paper.is_visible_to(user),
    )
