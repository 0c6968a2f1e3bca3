import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.diagnostics import Diagnostics
from common.environment import ASSETS_DIR
from problems.packages.questions import QuestionSpec, parse_questions
from tests.factories.invalid_questions import INVALID_QUESTION_FILES
from tests.factories.papers import (
    QUESTIONS,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
)


def parse_with_error_fields(data):
    diagnostics = Diagnostics()
    return parse_questions(data, diagnostics), [error.field for error in diagnostics.errors]


@pytest.mark.parametrize(("data", "field"), INVALID_QUESTION_FILES)
def test_parse_questions_reports_invalid_field(data, field):
    assert parse_with_error_fields(data)[1] == [field]


def test_parse_questions_reports_all_errors():
    data = [
        SINGLE_CHOICE_QUESTION | {"prompt": "", "answer": ["Z"]},
        TRUE_FALSE_QUESTION,
        TRUE_FALSE_QUESTION | {"answer": []},
    ]
    assert parse_with_error_fields(data)[1] == ["[0].prompt", "[0].answer", "[2].answer"]


def test_parse_questions_sorts_and_supplies_true_false_options():
    questions, error_fields = parse_with_error_fields(
        [SINGLE_CHOICE_QUESTION | {"sort_order": 9}, TRUE_FALSE_QUESTION | {"options": "ignored"}]
    )
    assert not error_fields
    assert [question.sort_order for question in questions] == [1, 9]
    assert [option.text for option in questions[0].options] == ["正确", "错误"]


def test_example_round_trips_through_to_json():
    example_path = ASSETS_DIR / "examples/papers/computing-basics/questions.json"
    questions, error_fields = parse_with_error_fields(json.loads(example_path.read_bytes()))
    assert (len(questions), error_fields) == (6, [])
    assert parse_with_error_fields([question.to_json() for question in questions]) == (
        questions,
        [],
    )


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["A", "", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("key"), inner),
    max_leaves=4,
)


@settings(max_examples=300)
@given(st.sampled_from(QUESTIONS), st.sampled_from(list(QuestionSpec.model_fields)), JSON_VALUES)
def test_parse_questions_returns_question_or_error_for_any_value(item, field, value):
    questions, error_fields = parse_with_error_fields([item | {field: value}])
    assert bool(questions) != bool(error_fields)
