import pytest
from django.core.exceptions import ValidationError

from objective.services import questions
from problems.packages.questions import QuestionSpec
from tests.factories.papers import (
    QUESTIONS,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    get_question_ids,
    load_questions,
)


def test_replace_questions_matches_equal_prompts_by_options(make_paper):
    same_prompt_question = SINGLE_CHOICE_QUESTION | {"options": [{"key": "B", "text": "other"}]}
    paper = make_paper([SINGLE_CHOICE_QUESTION, same_prompt_question])
    old_ids = get_question_ids(paper)
    load_questions(paper, [same_prompt_question, SINGLE_CHOICE_QUESTION])
    assert get_question_ids(paper) == old_ids[::-1]


def test_replace_questions_matches_by_key_before_prompt(make_paper):
    paper = make_paper([SINGLE_CHOICE_QUESTION | {"key": "a"}, TRUE_FALSE_QUESTION | {"key": "b"}])
    old_ids = get_question_ids(paper)
    load_questions(
        paper,
        [
            SINGLE_CHOICE_QUESTION | {"key": "a", "prompt": "Edited"},
            TRUE_FALSE_QUESTION | {"key": "c"},
        ],
    )
    assert [new == old for new, old in zip(get_question_ids(paper), old_ids, strict=True)] == [
        True,
        False,
    ]


def test_append_questions_validates_again_after_concurrent_edit(paper, run_after_first_call):
    def append_question():
        spec = QuestionSpec.model_validate(SINGLE_CHOICE_QUESTION | {"key": "same"})
        questions.append_questions(paper, [spec], author=paper.owner)

    run_after_first_call(questions, "_prepare_append", append_question)
    with pytest.raises(ValidationError, match="Another question already uses"):
        append_question()
    assert paper.questions.count() == len(QUESTIONS) + 1


def test_question_writer_keeps_ids_of_questions_added_after_preparation(paper):
    items = [*QUESTIONS, SINGLE_CHOICE_QUESTION | {"prompt": "Added concurrently"}]
    specs = [QuestionSpec.model_validate(item) for item in items]
    write_questions = questions.prepare_question_writer(paper, specs)
    load_questions(paper, items)
    expected_ids = get_question_ids(paper)
    write_questions(paper, paper.owner)
    assert get_question_ids(paper) == expected_ids
