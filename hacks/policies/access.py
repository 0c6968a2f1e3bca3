"""Who may read and hack whose code. No other module shows one solver's code to another."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from accounts.policies import is_setter
from common.templatetags.stored_text import translate_stored_text
from contests.models import Activity, ActivityProblem, Participation
from courses.models import AccessLevel
from hacks.models import (
    ContestHackSettings,
    Hack,
    PracticeHackSettings,
    ProblemLock,
    list_unfinalized_activity_problems,
    list_virtual_contest_problems,
)
from hacks.policies.eligibility import get_eligibility_error
from judging.engine.verdicts import Verdict
from judging.models import Submission
from problems.models import Problem


@dataclass(frozen=True)
class HackPolicy(ABC):
    """The hack rules of one problem. Callers check that the problem or contest is visible."""

    problem: Problem

    @property
    def activity(self) -> Activity | None:
        return None

    @abstractmethod
    def get_absolute_url(self) -> str: ...

    @abstractmethod
    def is_open(self) -> bool: ...

    def get_denial_reason(self, user: Viewer) -> str:
        """Return why `user` may neither read code nor hack, or "" if they may."""
        # One message for every cause, which would otherwise reveal an upcoming exam's problems.
        if (
            not self.is_open()
            or list_virtual_contest_problems(user).filter(problem=self.problem).exists()
        ):
            return _("This problem is not open to hacks now.")
        if reason := get_eligibility_error(self.problem):
            return translate_stored_text(reason)
        if not user.is_authenticated:
            return _("Sign in to hack.")
        return self._get_user_denial_reason(user)

    def list_targets(self, user: User) -> QuerySet[Submission]:
        """Return the submissions that `user` may hack. Check `get_denial_reason` first."""
        accepted = self.problem.submissions.filter(judgement__verdict=Verdict.AC, artifact="")
        return accepted.filter(self._get_target_filter(user))

    @abstractmethod
    def _get_user_denial_reason(self, user: User) -> str: ...

    @abstractmethod
    def _get_target_filter(self, user: User) -> Q: ...


class PracticeHackPolicy(HackPolicy):
    def get_absolute_url(self) -> str:
        return reverse("problem-hack-list", args=[self.problem.display_id])

    def is_enabled(self) -> bool:
        return PracticeHackSettings.objects.filter(problem=self.problem).exists()

    def is_open(self) -> bool:
        return (
            self.is_enabled()
            and not list_unfinalized_activity_problems().filter(problem=self.problem).exists()
        )

    def is_managed_by(self, user: Viewer) -> bool:
        return is_setter(user) and self.problem.is_editable_by(user)

    def _get_user_denial_reason(self, user: User) -> str:
        if Submission.objects.has_solved(user, self.problem) or self.is_managed_by(user):
            return ""
        return _("Solve this problem to read and hack other solutions.")

    def _get_target_filter(self, user: User) -> Q:
        """Exclude staff, who may have submitted the model solution."""
        return Q(activity_submissions=None, user__is_staff=False) & ~Q(user=self.problem.owner_id)


@dataclass(frozen=True)
class ContestHackPolicy(HackPolicy):
    activity_problem: ActivityProblem
    settings: ContestHackSettings

    @classmethod
    def from_activity_problem(cls, activity_problem: ActivityProblem) -> "ContestHackPolicy":
        return cls(
            activity_problem.problem,
            activity_problem,
            get_contest_hack_settings(activity_problem.activity),
        )

    @property
    def activity(self) -> Activity:
        return self.activity_problem.activity

    def get_absolute_url(self) -> str:
        return reverse(
            "contest-hack-target-list", args=[self.activity.uuid, self.activity_problem.label]
        )

    def is_open(self) -> bool:
        is_in_period = self.settings.is_open_during_contest or self.settings.is_open_after_contest
        if self.activity.kind != Activity.Kind.CONTEST or not is_in_period:
            return False
        other_uses = (
            list_unfinalized_activity_problems()
            .filter(problem=self.problem)
            .exclude(pk=self.activity_problem.pk)
        )
        running_activity_ids = [] if self.activity.has_closed else [self.activity.pk]
        available = ActivityProblem.objects.available(running_activity_ids).filter(
            pk=self.activity_problem.pk
        )
        return available.exists() and not other_uses.exists()

    def get_lockable_participation(self, user: Viewer) -> Participation | None:
        """Return the participation of `user` if they have solved the problem and may lock it."""
        is_open = self.settings.is_open_during_contest and self.is_open()
        if not is_open or get_eligibility_error(self.problem) or self._has_locked(user):
            return None
        solved_filter = {
            "activity_submissions__activity_problem": self.activity_problem,
            "activity_submissions__submission__judgement__verdict": Verdict.AC,
        }
        return self._list_open_participations(user).filter(**solved_filter).first()

    def _list_open_participations(self, user: Viewer) -> QuerySet[Participation]:
        return Participation.objects.filter(activity=self.activity, user=user.pk).official().open()

    def _has_locked(self, user: Viewer) -> bool:
        return ProblemLock.objects.filter(
            activity_problem=self.activity_problem, participation__user=user.pk
        ).exists()

    def _get_user_denial_reason(self, user: User) -> str:
        if self.activity.get_access_level(user) >= AccessLevel.ASSISTANT:
            return ""
        if self.activity.is_finalized:
            if Submission.objects.has_solved(user, self.problem) or self._has_locked(user):
                return ""
            return _("Solve this problem to read and hack other solutions.")
        if not self._list_open_participations(user).exists():
            return _("Only participants may hack until the contest has ended.")
        if not self._has_locked(user):
            return _("Solve and lock this problem to read other solutions.")
        return ""

    def _get_target_filter(self, user: User) -> Q:
        participations = Participation.objects.filter(activity=self.activity).official()
        if not self.activity.is_finalized:
            participations = participations.exclude(user=user)
        return Q(
            activity_submissions__activity_problem=self.activity_problem,
            activity_submissions__participation__in=participations,
        )


def get_contest_hack_settings(activity: Activity) -> ContestHackSettings:
    hack_settings = (
        ContestHackSettings.objects.filter(activity=activity).first() or ContestHackSettings()
    )
    hack_settings.activity = activity
    return hack_settings


def can_moderate_hack(user: Viewer, hack: Hack) -> bool:
    is_manager = (
        hack.activity is not None and hack.activity.get_access_level(user) >= AccessLevel.MANAGER
    )
    return is_manager or PracticeHackPolicy(hack.problem).is_managed_by(user)
