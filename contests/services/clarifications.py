from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from contests.models import Activity, ActivityProblem, Clarification, Participation

MAX_UNANSWERED_COUNT = 5


@transaction.atomic
def create_question(
    participation: Participation | None, question: str, activity_problem: ActivityProblem | None
) -> None:
    if participation is None or not participation.is_open or participation.is_virtual:
        raise PermissionDenied(_("You can ask questions only while you are participating."))
    own_questions = participation.activity.clarifications.filter(author=participation.user_id)
    if own_questions.filter(answered_at=None).count() >= MAX_UNANSWERED_COUNT:
        raise ValidationError(
            _("You already have %(limit)s questions waiting for an answer.")
            % {"limit": MAX_UNANSWERED_COUNT}
        )
    participation.activity.clarifications.create(
        author_id=participation.user_id, question=question, activity_problem=activity_problem
    )


def create_announcement(
    activity: Activity, text: str, activity_problem: ActivityProblem | None, *, author: User
) -> None:
    activity.clarifications.create(
        author=author,
        answer=text,
        activity_problem=activity_problem,
        is_public=True,
        answered_at=timezone.now(),
    )


def answer_question(clarification: Clarification, text: str, *, is_public: bool) -> None:
    clarification.answer, clarification.is_public = text, is_public
    clarification.answered_at = timezone.now()
    clarification.save(update_fields=["answer", "is_public", "answered_at"])
