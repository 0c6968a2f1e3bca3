"""Scores choices against an answer key in exact integer arithmetic. Django-free.

A *choice* is a bit mask over a question's options, in their original order; 0 is no answer.
A *credit* is the fraction of a question that a choice earns, from 0 to `FULL_CREDIT`.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from operator import getitem

from problems.packages.questions import MAX_OPTIONS

FULL_SCORE = 10_000  # hundredths of a point
# Divisible by 100 and by any number of correct options, so that no credit is rounded.
FULL_CREDIT = math.lcm(100, *range(1, MAX_OPTIONS + 1))
INVALID_CHOICE = 1 << MAX_OPTIONS  # matches no option, so it earns no credit under any key


class PartialCredit(StrEnum):
    NONE = "none"
    SUBSET = "subset"
    BALANCE = "balance"  # correct minus incorrect selections; the value is stored


@dataclass(frozen=True)
class ScoringRule:
    """One question's answer key and weight. Stored as an array, so the field order is fixed."""

    question_id: str
    accepted_choices: tuple[int, ...]  # the primary answer first
    weight_hundredths: int = 100
    is_void: bool = False

    @property
    def effective_weight_hundredths(self) -> int:
        return 0 if self.is_void else self.weight_hundredths


class CreditTable(dict[int, int]):
    """Maps a choice to its credit times `scale`. Filled lazily, since few choices occur."""

    def __init__(self, rule: ScoringRule, partial_credit: PartialCredit, scale: int = 1) -> None:
        self._accepted_choices = rule.accepted_choices
        self._partial_credit = partial_credit
        self._scale = scale

    def __missing__(self, choice: int) -> int:
        self[choice] = self._scale * max(
            _compute_credit(choice, accepted_choice, self._partial_credit)
            for accepted_choice in self._accepted_choices
        )
        return self[choice]


def _compute_credit(choice: int, accepted_choice: int, partial_credit: PartialCredit) -> int:
    if choice == accepted_choice:
        return FULL_CREDIT
    correct_count = (choice & accepted_choice).bit_count()
    incorrect_count = (choice & ~accepted_choice).bit_count()
    if partial_credit == PartialCredit.NONE:
        return 0
    if partial_credit == PartialCredit.SUBSET and incorrect_count:
        return 0
    return max(0, correct_count - incorrect_count) * FULL_CREDIT // accepted_choice.bit_count()


@dataclass(frozen=True)
class ScoringScheme:
    """The rules of a whole paper. In its methods, `overrides` maps question IDs to percentages."""

    rules: tuple[ScoringRule, ...]
    partial_credit: PartialCredit = PartialCredit.NONE

    @cached_property
    def index_by_question_id(self) -> dict[str, int]:
        return {rule.question_id: index for index, rule in enumerate(self.rules)}

    @cached_property
    def credit_tables(self) -> list[CreditTable]:
        return [CreditTable(rule, self.partial_credit) for rule in self.rules]

    @cached_property
    def _weighted_credit_tables(self) -> list[CreditTable]:
        return [
            CreditTable(rule, self.partial_credit, rule.effective_weight_hundredths)
            for rule in self.rules
        ]

    @cached_property
    def _max_weighted_credit(self) -> int:
        return FULL_CREDIT * sum(rule.effective_weight_hundredths for rule in self.rules)

    def compute_credits(self, choices: Sequence[int], overrides: Mapping[str, int]) -> list[int]:
        credits: list[int] = list(map(getitem, self.credit_tables, choices))
        for question_id, percent in overrides.items():
            credits[self.index_by_question_id[question_id]] = convert_percent_to_credit(percent)
        return credits

    def compute_score(self, choices: Sequence[int], overrides: Mapping[str, int]) -> int:
        """Return hundredths of a point, rounded half up. Void questions are left out."""
        if overrides:
            pairs = zip(self.rules, self.compute_credits(choices, overrides), strict=True)
            earned = sum(rule.effective_weight_hundredths * credit for rule, credit in pairs)
        else:
            earned = sum(map(getitem, self._weighted_credit_tables, choices))
        if not (maximum := self._max_weighted_credit):
            return 0
        return (2 * earned * FULL_SCORE + maximum) // (2 * maximum)


def convert_percent_to_credit(percent: int) -> int:
    return FULL_CREDIT * percent // 100


def classify_credit(credit: int, *, is_void: bool) -> str:
    """Return "void", "correct", "incorrect" or "partial"; these are CSS classes too."""
    return "void" if is_void else {FULL_CREDIT: "correct", 0: "incorrect"}.get(credit, "partial")


def encode_choice(selected_keys: Sequence[object], option_keys: Sequence[str]) -> int:
    if not all(key in option_keys for key in selected_keys):
        return INVALID_CHOICE
    return sum(1 << index for index, key in enumerate(option_keys) if key in selected_keys)


def decode_choice(choice: int, option_keys: Sequence[str]) -> list[str]:
    return [key for index, key in enumerate(option_keys) if choice >> index & 1]
