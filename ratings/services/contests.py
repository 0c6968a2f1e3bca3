from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from common.audit import log_change
from contests.models import Activity
from contests.services.scheduling import atomic_activity_update
from ratings.models import RatedContest
from ratings.policies import can_set_rated, is_public_contest


def set_rated(activity: Activity, is_rated: bool, *, author: User) -> None:
    if not can_set_rated(author):
        raise PermissionDenied(_("Only an admin can choose whether a contest is rated."))
    with atomic_activity_update(activity):
        if not is_rated:
            RatedContest.objects.filter(activity=activity).delete()
        elif is_public_contest(activity) and activity.has_scoreboard:
            RatedContest.objects.get_or_create(activity=activity)
        else:
            raise ValidationError(_("Only a public contest with a scoreboard can be rated."))
        message = "Made the contest rated." if is_rated else "Made the contest unrated."
        log_change(author, activity, message)
