from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from objective.services.attempts import create_submitted_attempt, start_attempt, submit_attempt
from tests.factories.papers import (
    CORRECT_ANSWERS,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    build_answers,
    get_scores,
    load_questions,
    submit_answers,
)


def test_attempt_counts_again_only_when_all_questions_are_new(student, paper):
    submit_answers(student, paper)
    load_questions(paper, [TRUE_FALSE_QUESTION, SINGLE_CHOICE_QUESTION | {"prompt": "New"}])
    assert not submit_answers(student, paper).is_counted
    load_questions(paper, [TRUE_FALSE_QUESTION | {"prompt": "Newer"}])
    assert submit_answers(student, paper).is_counted


@pytest.mark.django_db(transaction=True, serialized_rollback=True)
def test_only_one_of_concurrent_attempts_counts(student, paper):
    open_attempt, answers = start_attempt(student, paper), build_answers(paper, *CORRECT_ANSWERS)

    def submit_in_thread(index):
        try:
            if index % 2:
                create_submitted_attempt(student, paper, answers)
            else:
                submit_attempt(open_attempt, {}, revision=open_attempt.version.revision)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(submit_in_thread, range(8)))
    assert sorted(get_scores(paper)) == [0] + [10000] * 4
    assert paper.attempts.filter(is_counted=True).count() == 1
