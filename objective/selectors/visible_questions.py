"""An attempt's questions, with only the data that one `AttemptVisibility` level allows."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.template.defaultfilters import floatformat

from objective.extensions import AttemptVisibility
from objective.models import Attempt, ScoreOverride
from objective.scoring import FULL_CREDIT, classify_credit, decode_choice
from objective.snapshots import (
    QuestionSnapshot,
    RenderedText,
    format_option_keys,
    get_option_html,
    get_option_keys,
    join_alternatives,
)
from problems.packages.questions import QuestionType


class VisibleOption(NamedTuple):
    key: str
    label: str  # empty where the key is not displayed
    html: str
    is_selected: bool
    is_correct: bool  # always False below AttemptVisibility.ANSWER_KEY


@dataclass
class VisibleQuestion:
    snapshot: QuestionSnapshot
    original_number: int  # before shuffling
    selected_keys: list[str]
    weight: float
    number: int = 0  # after shuffling
    options: Sequence[VisibleOption] = ()
    # From AttemptVisibility.CORRECTNESS:
    credit: int | None = None
    is_void: bool = False
    override: ScoreOverride | None = None
    # From AttemptVisibility.ANSWER_KEY:
    accepted_answers: Sequence[list[str]] = ()
    explanation: RenderedText | None = None

    @property
    def weight_text(self) -> str:
        return floatformat(self.weight, -2)

    @property
    def answer_key_text(self) -> str:
        return join_alternatives(
            format_option_keys(keys, self.snapshot["type"]) for keys in self.accepted_answers
        )

    @property
    def is_correct(self) -> bool:
        return self.credit == FULL_CREDIT and not self.is_void

    @property
    def credit_percent(self) -> int:
        return round(100 * (self.credit or 0) / FULL_CREDIT)

    @property
    def outcome(self) -> str:
        if self.credit is None:
            return "answered" if self.selected_keys else "unanswered"
        return classify_credit(self.credit, is_void=self.is_void)


def list_visible_questions(
    attempt: Attempt, visibility: AttemptVisibility
) -> list[VisibleQuestion]:
    """Return the questions in the order in which the student saw them."""
    version, scheme = attempt.version, attempt.version.scheme
    shows_correctness = visibility >= AttemptVisibility.CORRECTNESS
    overrides = {}
    if shows_correctness:
        overrides = {override.question_id: override for override in attempt.overrides.all()}
    percents = {question_id: override.percent for question_id, override in overrides.items()}
    credits = scheme.compute_credits(attempt.choices, percents)
    questions = []
    for index, rule in enumerate(scheme.rules):
        snapshot = version.question_snapshots[index]
        keys = get_option_keys(snapshot)
        selected_keys = decode_choice(attempt.choices[index], keys)
        question = VisibleQuestion(snapshot, index + 1, selected_keys, rule.weight_hundredths / 100)
        if shows_correctness:
            question.credit, question.is_void = credits[index], rule.is_void
            question.override = overrides.get(rule.question_id)
        if visibility >= AttemptVisibility.ANSWER_KEY:
            question.accepted_answers = [
                decode_choice(choice, keys) for choice in rule.accepted_choices
            ]
            question.explanation = version.explanations[index]
        question.options = _list_visible_options(question, attempt)
        questions.append(question)
    if version.shuffles_questions:
        seed = str(attempt.user_id)
        questions = _shuffle_by_hash(questions, seed, lambda question: question.snapshot["id"])
    for number, question in enumerate(questions, 1):
        question.number = number
    return questions


def _list_visible_options(question: VisibleQuestion, attempt: Attempt) -> list[VisibleOption]:
    options, question_type = question.snapshot["options"], question.snapshot["type"]
    is_true_false = question_type == QuestionType.JUDGE
    is_shuffled = attempt.version.shuffles_options and not is_true_false
    if is_shuffled:
        seed = f"{attempt.user_id}/{question.snapshot['id']}"
        options = _shuffle_by_hash(options, seed, lambda option: option["key"])
    # Keys would let students compare shuffled options. Explanations refer to them afterward.
    shows_keys = not is_true_false and (not is_shuffled or bool(question.accepted_answers))
    correct_keys = {key for answer in question.accepted_answers for key in answer}
    return [
        VisibleOption(
            key=option["key"],
            label=option["key"] if shows_keys else "",
            html=get_option_html(question_type, option["key"], option["html"]),
            is_selected=option["key"] in question.selected_keys,
            is_correct=option["key"] in correct_keys,
        )
        for option in options
    ]


def _shuffle_by_hash[Item](
    items: Sequence[Item], seed: str, get_id: Callable[[Item], str]
) -> list[Item]:
    """Sort by hash, so that adding or removing an item keeps the order of the others."""
    return sorted(
        items, key=lambda item: hashlib.sha256(f"{seed}/{get_id(item)}".encode()).digest()
    )
