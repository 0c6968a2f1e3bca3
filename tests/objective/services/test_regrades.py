import pytest

from objective.exceptions import PaperChangedError
from objective.services import regrades
from objective.services.regrades import plan_regrade
from tests.factories.papers import (
    CORRECT_ANSWERS,
    MULTIPLE_CHOICE_QUESTION,
    QUESTIONS,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    build_options,
    get_scores,
    load_questions,
    submit_answers,
    update_first_answer_key,
)


def test_plan_regrade_keeps_old_key_when_new_answer_was_not_an_option(paper, two_attempts):
    question = SINGLE_CHOICE_QUESTION | {
        "options": build_options("one", "two", "three", "2.0"),
        "answer": ["D"],
    }
    load_questions(paper, [question, MULTIPLE_CHOICE_QUESTION, TRUE_FALSE_QUESTION])
    plan = plan_regrade(paper)
    assert not plan.score_changes
    assert "Question 1 keeps its old answer key" in next(iter(plan.warnings))


def test_update_answer_key_covers_version_first_submitted_during_planning(
    paper, student, run_after_first_call
):
    run_after_first_call(
        regrades, "_build_plan", lambda: submit_answers(student, paper, *CORRECT_ANSWERS)
    )
    update_first_answer_key(paper, "C")
    assert get_scores(paper) == [6667]


def test_regrade_paper_fails_when_paper_is_edited_during_planning(
    paper, student, run_after_first_call
):
    submit_answers(student, paper, *CORRECT_ANSWERS)
    load_questions(
        paper,
        [SINGLE_CHOICE_QUESTION | {"answer": ["C"]}, MULTIPLE_CHOICE_QUESTION, TRUE_FALSE_QUESTION],
    )
    revision = plan_regrade(paper).revision
    run_after_first_call(regrades, "_build_plan", lambda: load_questions(paper, QUESTIONS))
    with pytest.raises(PaperChangedError):
        regrades.regrade_paper(paper, revision=revision, author=paper.owner)
    assert get_scores(paper) == [10_000]
