from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q

from accounts.models import User, Viewer
from contests.models import Activity, ActivityProblem, Participation, SharedAttempt
from contests.selectors.attempts import get_attempt_constraints
from contests.selectors.participations import get_open_participation
from objective.extensions import ANY_CONTEST_ID, AttemptConstraints, AttemptVisibility
from problems.models import Problem


class ActivityAttemptPolicy:
    """Implements `objective.extensions.AttemptPolicy`."""

    def validate_participation(self, user: User, contest_id: str) -> None:
        get_open_participation(user, contest_id)

    def get_constraints(
        self, user: User, paper: Problem, contest_id: str
    ) -> AttemptConstraints | None:
        return get_attempt_constraints(user, paper, contest_id)

    def get_readable_filter(self, user: User) -> Q:
        if exam := Participation.objects.get_active_exam(user):
            return Q(user=user, contest_id=exam.activity.contest_id)
        staffed = Activity.objects.staffed_by(user)
        if not (contest_ids := list(map(str, staffed.values_list("uuid", flat=True)))):
            return Q(user=user)
        shared = SharedAttempt.objects.filter(activity_problem__activity__in=staffed)
        return Q(user=user) | Q(contest_id__in=contest_ids) | Q(pk__in=shared.values("attempt"))

    def get_max_visibility(
        self, user: Viewer, paper_ids: Iterable[int]
    ) -> dict[tuple[int, str], AttemptVisibility]:
        """While an activity uses a paper, no attempt at it reveals more than the activity does."""
        paper_ids = list(paper_ids)
        papers = ActivityProblem.objects.filter(problem__in=paper_ids)
        if not (user.is_authenticated and papers.exists()):
            return {}
        own = user.participations.filter(activity__activity_problems__problem__in=paper_ids)
        participations = {participation.activity_id: participation for participation in own}
        relevant = papers.annotate(is_revoked=Exists(papers.revoked().filter(pk=OuterRef("pk"))))
        relevant = relevant.filter(Q(activity__in=participations) | Q(is_revoked=True))
        limits = {}
        for activity_problem in relevant.select_related("activity"):
            activity, paper_id = activity_problem.activity, activity_problem.problem_id
            if activity_problem.is_revoked:
                limits[paper_id, activity.contest_id] = AttemptVisibility.SCORE
            participation = participations.get(activity.pk)
            if participation is None or (activity.is_finalized and not participation.is_open):
                continue
            limits[paper_id, activity.contest_id] = (
                AttemptVisibility.SCORE
                if activity.counts_as_practice
                else AttemptVisibility.ANSWERS
            )
            if participation.has_opened:
                limits[paper_id, ANY_CONTEST_ID] = AttemptVisibility.SCORE
        return limits
