"""Lock a contest problem, which a participant must do before reading others' code."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from hacks.models import ProblemLock
from hacks.policies.access import ContestHackPolicy


@transaction.atomic
def lock_problem(policy: ContestHackPolicy, user: User) -> None:
    if (participation := policy.get_lockable_participation(user)) is None:
        raise PermissionDenied(_("You cannot lock this problem now."))
    ProblemLock.objects.create(
        participation=participation, activity_problem=policy.activity_problem
    )
