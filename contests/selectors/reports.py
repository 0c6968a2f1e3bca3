"""One participant's status on each problem of an activity, without the results that are hidden."""

from dataclasses import dataclass

from django.db.models import Q

from contests.models import (
    Activity,
    ActivityProblem,
    GradeOverride,
    Participation,
    ProblemScore,
    get_activity_attempts,
)
from contests.selectors.compile_errors import list_uncorrected_compile_errors
from judging.engine.verdicts import Verdict
from judging.models import Submission
from problems.models import Problem


@dataclass
class ProblemReport:
    activity_problem: ActivityProblem
    is_revoked: bool = False
    is_submitted: bool = False  # a submitted paper, or code that compiled
    is_compiling: bool = False
    compile_error: Submission | None = None  # the latest submission, if it did not compile
    is_in_progress: bool = False  # a paper with an open attempt
    score: ProblemScore | None = None
    override: GradeOverride | None = None


@dataclass
class ParticipationReport:
    problems: list[ProblemReport]
    points: int | None  # in hundredths; None while any grade is hidden

    @property
    def max_points(self) -> int:
        return sum(report.activity_problem.points for report in self.problems)


def build_participation_report(
    activity: Activity, participation: Participation | None, *, is_for_staff: bool
) -> ParticipationReport:
    """Report the status of `participation` on each problem. With None, only list the problems."""
    reports = _build_problem_reports(activity)
    if participation is None:
        return ParticipationReport(reports, None)
    _add_submission_status(reports, activity, participation)
    scores = {
        score.activity_problem_id: score for score in participation.scores.filter(is_public=False)
    }
    overrides = {
        override.activity_problem_id: override
        for override in participation.grade_overrides.select_related("activity_problem")
    }
    hides_overrides = activity.is_exam and not activity.is_finalized
    has_hidden_grade = False
    for report in reports:
        pk, problem = report.activity_problem.pk, report.activity_problem.problem
        is_result_visible = activity.is_result_visible(is_paper=problem.is_paper)
        if is_for_staff or (is_result_visible and not (hides_overrides and pk in overrides)):
            report.score, report.override = scores.get(pk), overrides.get(pk)
        else:
            has_hidden_grade = True
    total_points = sum(score.points for score in scores.values())
    return ParticipationReport(reports, None if has_hidden_grade else total_points)


def _build_problem_reports(activity: Activity) -> list[ProblemReport]:
    activity_problems = activity.activity_problems.select_related("problem").defer(
        "starter_code", "problem__statement", "problem__statement_html"
    )
    revoked_ids = set()
    if any(activity_problem.is_third_party for activity_problem in activity_problems):
        revoked_ids = set(activity_problems.revoked().values_list("pk", flat=True))
    return [
        ProblemReport(activity_problem, is_revoked=activity_problem.pk in revoked_ids)
        for activity_problem in activity_problems
    ]


def _add_submission_status(
    reports: list[ProblemReport], activity: Activity, participation: Participation
) -> None:
    submitted_ids, compiling_ids = _get_submitted_problem_ids(participation)
    compile_errors = {
        activity_submission.activity_problem_id: activity_submission.submission
        for activity_submission in list_uncorrected_compile_errors(participation)
    }
    attempts = get_activity_attempts(activity).filter(user=participation.user_id)
    in_progress_ids: set[int] = set()
    for paper_id, submitted_at in attempts.values_list("paper", "submitted_at"):
        (submitted_ids if submitted_at else in_progress_ids).add(paper_id)
    for report in reports:
        problem_id = report.activity_problem.problem_id
        report.is_submitted = problem_id in submitted_ids
        report.is_compiling = problem_id in compiling_ids
        report.is_in_progress = problem_id in in_progress_ids
        report.compile_error = compile_errors.get(report.activity_problem.pk)


def _get_submitted_problem_ids(participation: Participation) -> tuple[set[int], set[int]]:
    """Return the IDs of problems with compiled code, and of those awaiting compilation."""
    compiling_filter = Q(
        ~Q(activity_problem__problem__kind=Problem.Kind.REMOTE),
        submission__judgement__verdict="",
        submission__judgement__compiled_at=None,
    )
    rows = set(
        participation.activity_submissions.exclude(submission__judgement__verdict=Verdict.CE)
        .annotate(is_compiling=compiling_filter)
        .values_list("activity_problem__problem", "is_compiling")
    )
    return (
        {problem_id for problem_id, is_compiling in rows if not is_compiling},
        {problem_id for problem_id, is_compiling in rows if is_compiling},
    )
