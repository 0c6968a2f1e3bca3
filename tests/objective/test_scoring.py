import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from objective.scoring import (
    FULL_CREDIT,
    INVALID_CHOICE,
    PartialCredit,
    ScoringRule,
    ScoringScheme,
    encode_choice,
)

OPTION_KEYS = "ABCDE"


@pytest.mark.parametrize(
    ("correct_count", "question_count", "expected"), [(2, 3, 6667), (1, 3, 3333), (1, 32, 313)]
)
def test_compute_score_rounds_half_up(correct_count, question_count, expected):
    scheme = ScoringScheme(tuple(ScoringRule(str(index), (1,)) for index in range(question_count)))
    choices = [1] * correct_count + [0] * (question_count - correct_count)
    assert scheme.compute_score(choices, {}) == expected


@pytest.mark.parametrize(
    ("selected_keys", "expected_thirds"),
    [
        ("CBA", (3, 3, 3)),
        ("AB", (0, 2, 2)),
        ("ABD", (0, 0, 1)),
        ("ABCDE", (0, 0, 1)),
        ("D", (0, 0, 0)),
    ],
)
def test_compute_credits_applies_partial_credit_mode(selected_keys, expected_thirds):
    rules = (ScoringRule("q", (encode_choice("ABC", OPTION_KEYS),)),)
    choices = [encode_choice(selected_keys, OPTION_KEYS)]
    credits = [ScoringScheme(rules, mode).compute_credits(choices, {})[0] for mode in PartialCredit]
    assert credits == [FULL_CREDIT * thirds // 3 for thirds in expected_thirds]


@pytest.mark.parametrize("mode", PartialCredit)
def test_compute_score_returns_zero_for_unknown_option(mode):
    assert encode_choice(["A", "Z"], OPTION_KEYS) == INVALID_CHOICE
    assert ScoringScheme((ScoringRule("q", (1,)),), mode).compute_score([INVALID_CHOICE], {}) == 0


def compute_expected_credit(correct_keys, selected_keys, mode):
    correct_count = len(selected_keys & correct_keys)
    incorrect_count = len(selected_keys - correct_keys)
    return {
        "none": Fraction(selected_keys == correct_keys),
        "subset": Fraction(0 if incorrect_count else correct_count, len(correct_keys)),
        "balance": Fraction(max(0, correct_count - incorrect_count), len(correct_keys)),
    }[mode]


ANSWERED_QUESTIONS = st.tuples(
    st.lists(st.sets(st.sampled_from(OPTION_KEYS), min_size=1), min_size=1, max_size=2),
    st.sets(st.sampled_from(OPTION_KEYS)),
    st.integers(1, 100_000),
    st.booleans(),
    st.none() | st.integers(0, 100),
)


@given(st.lists(ANSWERED_QUESTIONS, min_size=1, max_size=8), st.sampled_from(PartialCredit))
def test_compute_score_matches_fraction_arithmetic(questions, mode):
    rules, choices, overrides, earned, total_weight = [], [], {}, Fraction(0), 0
    for index, (answers, selected_keys, weight, is_void, percent) in enumerate(questions):
        accepted_choices = tuple(encode_choice(list(keys), OPTION_KEYS) for keys in answers)
        rules.append(ScoringRule(str(index), accepted_choices, weight, is_void))
        choices.append(encode_choice(list(selected_keys), OPTION_KEYS))
        credit = max(compute_expected_credit(keys, selected_keys, mode) for keys in answers)
        if percent is not None:
            overrides[str(index)], credit = percent, Fraction(percent, 100)
        if not is_void:
            earned, total_weight = earned + weight * credit, total_weight + weight
    expected = math.floor(10_000 * earned / total_weight + Fraction(1, 2)) if total_weight else 0
    assert ScoringScheme(tuple(rules), mode).compute_score(choices, overrides) == expected
