"""Updates an attempt's choices in memory. The latest choice wins, whatever the commit order."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import pydantic
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from objective.exceptions import StaleAttemptError
from objective.models import Attempt, PaperVersion
from objective.scoring import INVALID_CHOICE, encode_choice
from objective.snapshots import QuestionSnapshot, get_option_keys, map_choice, map_choice_partially
from problems.packages.questions import QuestionType

ApiAnswers = Mapping[str, Sequence[str | bool]]  # option keys, or one boolean, by question ID


class AnswerUpdate(pydantic.BaseModel):
    revision: int  # of the paper version that the student saw
    answers: Mapping[str, Sequence[str]]  # option keys by question ID
    # Unix time of each choice, by the browser's estimate of the server's clock.
    changed_at: Mapping[str, pydantic.FiniteFloat] | None = None

    def clamp_times(self, arrived_at: datetime) -> "AnswerUpdate":
        """Return a copy in which every answer has a time in the range 0 to `arrived_at`."""
        limit, reported_times = arrived_at.timestamp(), self.changed_at or {}
        times = {key: max(0, min(limit, reported_times.get(key, limit))) for key in self.answers}
        return self.model_copy(update={"changed_at": times})


class AnswerChange(NamedTuple):
    question_index: int  # in the attempt's version
    question: QuestionSnapshot
    old_choice: int
    new_choice: int
    changed_at: float

    @property
    def is_different(self) -> bool:
        return self.old_choice != self.new_choice


def list_answer_changes(attempt: Attempt, update: AnswerUpdate) -> list[AnswerChange]:
    """Return the answers of a clamped `update` that are not older than the stored ones."""
    source_version = _find_version(attempt, update.revision)
    changes = []
    for source in source_version.question_snapshots if source_version else ():
        question_id = source["id"]
        index = attempt.version.scheme.index_by_question_id.get(question_id)
        if question_id not in update.answers or index is None:
            continue
        choice = encode_choice(update.answers[question_id], get_option_keys(source))
        if map_choice(choice, source, source) is None:
            raise ValidationError(_("That is not a valid answer to the question."))
        changed_at = (update.changed_at or {})[question_id]
        if changed_at >= attempt.answer_times.get(question_id, 0):
            target, old_choice = attempt.version.question_snapshots[index], attempt.choices[index]
            new_choice = map_choice_partially(choice, source, target)
            changes.append(AnswerChange(index, target, old_choice, new_choice, changed_at))
    return changes


def merge_answers(attempt: Attempt, update: AnswerUpdate) -> bool:
    """Apply a clamped `update` of any revision. Return whether a choice changed."""
    changes = list_answer_changes(attempt, update)
    for change in changes:
        attempt.choices[change.question_index] = change.new_choice
        attempt.answer_times[change.question["id"]] = change.changed_at
    return any(change.is_different for change in changes)


def apply_answer_update(attempt: Attempt, update: AnswerUpdate, arrived_at: datetime) -> None:
    """Merge a request's `update`. Raise StaleAttemptError if it is for another revision."""
    if attempt.version.revision != update.revision:
        raise StaleAttemptError
    if merge_answers(attempt, update.clamp_times(arrived_at)):
        attempt.saved_at = max(arrived_at, attempt.saved_at or arrived_at)


def map_choices_to_version(attempt: Attempt, version: PaperVersion) -> list[int]:
    """Return a choice for each question of `version`, without the options that it lacks."""
    choices = [0] * len(version.question_snapshots)
    for source, choice in zip(attempt.version.question_snapshots, attempt.choices, strict=True):
        if (index := version.scheme.index_by_question_id.get(source["id"])) is not None:
            choices[index] = map_choice_partially(choice, source, version.question_snapshots[index])
    return choices


def encode_api_answers(answers: ApiAnswers, version: PaperVersion) -> tuple[list[int], ApiAnswers]:
    """Return a choice for each question of `version`, and the answers that match no option."""
    choices, invalid_answers = [], {}
    for question in version.question_snapshots:
        answer = answers.get(question["id"], ())
        choices.append(_encode_api_answer(answer, question))
        if choices[-1] == INVALID_CHOICE:
            invalid_answers[question["id"]] = answer
    return choices, invalid_answers


def _encode_api_answer(answer: Sequence[str | bool], question: QuestionSnapshot) -> int:
    if question["type"] == QuestionType.JUDGE:
        if not all(isinstance(value, bool) for value in answer):
            return INVALID_CHOICE
        answer = ["true" if value else "false" for value in answer]
    return encode_choice(answer, get_option_keys(question))


def _find_version(attempt: Attempt, revision: int) -> PaperVersion | None:
    if revision == attempt.version.revision:
        return attempt.version
    return PaperVersion.objects.filter(paper=attempt.paper_id, revision=revision).first()
