from collections.abc import Iterable

from django.db.models import Q
from django.utils import timezone

from accounts.models import User, Viewer
from common.request_time import get_arrival_time
from contests.models import Activity, ActivityProblem, Participation
from problems.extensions import ActivityUse
from problems.models import Problem


class ActivityProblemAccessPolicy:
    """Implements `problems.extensions.ProblemAccessPolicy`."""

    def build_listed_filter(self, user: Viewer, public: Q) -> Q:
        is_in_audience = Q(activity__course=None)
        if user.is_authenticated:
            own = Participation.objects.filter(user=user, is_withdrawn=False)
            attended = own.exclude(activity__kind=Activity.Kind.EXAM, opens_at=None)
            is_in_audience |= Q(activity__in=attended.values("activity"))
        # A third-party problem is either public anyway or revoked.
        upsolvable = ActivityProblem.objects.filter(
            is_in_audience, activity__is_finalized=True, is_third_party=False
        )
        exclusive_ids = ActivityProblem.objects.with_exclusive_access().values("problem")
        return (public | Q(pk__in=upsolvable.values("problem"))) & ~Q(pk__in=exclusive_ids)

    def build_visible_filter(self, user: Viewer, public: Q) -> Q:
        if not user.is_authenticated:
            return self.build_listed_filter(user, public)
        participations = Participation.objects.filter(user=user).started()
        arrived_at = get_arrival_time()  # the activity may have been finalized since then
        is_current = (
            Q(activity__is_finalized=False) | Q(is_virtual=True) | Q(closes_at__gt=arrived_at)
        )
        current = list(
            participations.filter(is_current).values_list("activity", "activity__kind", "closes_at")
        )
        running = {pk: kind for pk, kind, closes_at in current if arrived_at < closes_at}
        if exam_ids := [pk for pk, kind in running.items() if kind == Activity.Kind.EXAM]:
            # During an exam, even the user's own problems are hidden, since they could hold notes.
            return Q(pk__in=ActivityProblem.objects.filter(activity__in=exam_ids).values("problem"))
        is_granted = Q(activity__in=Activity.objects.staffed_by(user))
        is_granted |= Q(activity__in=[pk for pk, kind, _ in current if kind != Activity.Kind.EXAM])
        activity_problems = ActivityProblem.objects.filter(is_granted).available(list(running))
        editable_ids = Problem.objects.editable_by(user).values("pk")
        return (
            self.build_listed_filter(user, public)
            | Q(pk__in=activity_problems.values("problem"))
            | Q(pk__in=editable_ids)
        )

    def may_restrict_access(self, user: Viewer, problem_id: int) -> bool:
        exclusive = ActivityProblem.objects.filter(problem=problem_id).with_exclusive_access()
        return exclusive.exists() or Participation.objects.in_active_exam(user).exists()

    def is_in_running_activity(self, problem_id: int) -> bool:
        now = timezone.now()
        running = Activity.objects.filter(is_published=True, starts_at__lte=now, closes_at__gt=now)
        return running.filter(activity_problems__problem=problem_id).exists()

    def get_scheduled_problem_ids(self) -> set[int]:
        activity_problems = ActivityProblem.objects.filter(
            activity__is_published=True, activity__closes_at__gt=timezone.now()
        )
        return set(activity_problems.values_list("problem", flat=True))

    def list_activity_uses(
        self, user: User, problems: Iterable[Problem], limit: int
    ) -> list[ActivityUse]:
        rows = ActivityProblem.objects.filter(problem__in=problems)
        staffed = set(Activity.objects.staffed_by(user).filter(activity_problems__in=rows))
        return [
            ActivityUse(row.problem, str(row.activity), row.activity.get_absolute_url())
            if row.activity in staffed
            else ActivityUse(row.problem)
            for row in rows.select_related("problem", "activity").order_by("pk")[:limit]
        ]
