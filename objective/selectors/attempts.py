from typing import NamedTuple

from django.utils import timezone

from accounts.models import User
from objective.extensions import PRACTICE_CONTEST_ID, AttemptConstraints
from objective.models import Attempt, AttemptQuerySet, PaperSettings, PaperVersion
from objective.policies import get_attempt_visibility
from objective.scoring import decode_choice
from objective.snapshots import get_option_keys
from problems.models import Problem


class AttemptContext(NamedTuple):
    """Read before a write transaction, so that these queries do not hold the write lock."""

    constraints: AttemptConstraints
    is_editor: bool = False
    reveals_answer_key: bool = False


def get_practice_context(user: User, paper: Problem) -> AttemptContext:
    is_editor = paper.is_editable_by(user)
    max_attempts = None if is_editor else PaperSettings.for_paper(paper).max_attempts
    return AttemptContext(
        AttemptConstraints(PRACTICE_CONTEST_ID, max_attempts, None),
        is_editor,
        get_attempt_visibility(user, paper).reveals_answer_key,
    )


def get_user_attempts(user: User, paper: Problem, context: AttemptContext) -> AttemptQuerySet:
    return Attempt.objects.filter(paper=paper, user=user, contest_id=context.constraints.contest_id)


def count_remaining_attempts(user: User, paper: Problem, context: AttemptContext) -> int | None:
    """Return None if there is no limit."""
    if (max_attempts := context.constraints.max_attempts) is None:
        return None
    return max(0, max_attempts - get_user_attempts(user, paper, context).submitted().count())


def count_remaining_practice_attempts(user: User, paper: Problem) -> int | None:
    return count_remaining_attempts(user, paper, get_practice_context(user, paper))


def get_overdue_attempts(contest_id: str | None = None) -> AttemptQuerySet:
    overdue = Attempt.objects.filter(submitted_at=None, closes_at__lte=timezone.now()).order_by()
    return overdue.filter(contest_id=contest_id) if contest_id else overdue


def get_answers(attempt: Attempt) -> dict[str, list[str]]:
    """Return the selected option keys by question ID, without unanswered questions."""
    return {
        question["id"]: decode_choice(choice, get_option_keys(question))
        for question, choice in zip(
            attempt.version.question_snapshots, attempt.choices, strict=True
        )
        if choice
    }


def has_seen_answer_key(attempt: Attempt) -> bool:
    """Return whether `attempt.user` has seen the answer key to any question of `attempt`."""
    seen_attempts = attempt.paper.attempts.filter(user=attempt.user, has_seen_key=True)
    seen_versions = PaperVersion.objects.filter(pk__in=seen_attempts.values("version"))
    question_ids = attempt.version.scheme.index_by_question_id.keys()
    return any(
        not question_ids.isdisjoint(version.scheme.index_by_question_id)
        for version in seen_versions.only("scoring_rules", "partial_credit")
    )
