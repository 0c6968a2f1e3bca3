import pytest

from objective.extensions import AttemptVisibility
from objective.selectors.visible_questions import list_visible_questions
from objective.services.attempts import start_attempt
from tests.factories.papers import (
    MULTIPLE_CHOICE_QUESTION,
    submit_answers,
    update_paper_settings,
)


@pytest.fixture
def shuffled_paper(make_paper):
    paper = make_paper(
        [MULTIPLE_CHOICE_QUESTION | {"prompt": f"Question {number}"} for number in range(20)]
    )
    update_paper_settings(paper, shuffles_questions=True, shuffles_options=True)
    return paper


def get_option_order(attempt):
    """Return option keys by original question number, both in the displayed order."""
    return {
        question.original_number: [option.key for option in question.options]
        for question in list_visible_questions(attempt, AttemptVisibility.ANSWERS)
    }


def test_shuffle_differs_between_students(student, classmate, shuffled_paper):
    student_order = get_option_order(submit_answers(student, shuffled_paper))
    classmate_order = get_option_order(submit_answers(classmate, shuffled_paper))
    assert list(student_order) != list(classmate_order)
    assert student_order != classmate_order


def test_shuffle_is_stable_across_attempts(student, shuffled_paper):
    attempt = submit_answers(student, shuffled_paper, *["AC"] * 20)
    assert attempt.score == 10000
    next_order = get_option_order(start_attempt(student, shuffled_paper))
    assert list(next_order.items()) == list(get_option_order(attempt).items())


def test_shuffle_hides_option_labels(student, shuffled_paper):
    questions = list_visible_questions(
        submit_answers(student, shuffled_paper), AttemptVisibility.ANSWERS
    )
    assert not any(option.label for question in questions for option in question.options)
