import pytest

from objective.selectors.analysis import compute_question_stats
from tests.factories.papers import (
    MULTIPLE_CHOICE_QUESTION,
    SINGLE_CHOICE_QUESTION,
    build_options,
    load_questions,
    load_results,
    submit_answers,
)


def test_histogram_counts_students_per_ten_points(paper, course_attempts):
    assert load_results(paper).histogram == [2, 0, 0, 2, 0, 0, 3, 0, 0, 0]


def test_compute_question_stats_returns_item_statistics(paper, course_attempts):
    first, second, _ = compute_question_stats(load_results(paper))
    assert first.difficulty == pytest.approx(2 / 7)
    assert (first.discrimination, second.discrimination, first.unanswered_count) == (0, 1, 1)
    counts = [
        (option.total_count, option.upper_count, option.lower_count) for option in first.options
    ]
    assert counts == [(1, 0, 1), (2, 0, 0), (3, 3, 0)]
    assert (first.preferred_distractor, second.preferred_distractor) == ("C", "")


def test_compute_question_stats_maps_options_across_versions(student, paper, course_attempts):
    load_questions(
        paper,
        [
            SINGLE_CHOICE_QUESTION | {"options": build_options("three", "two", "one")},
            MULTIPLE_CHOICE_QUESTION,
        ],
    )
    submit_answers(student, paper, "A")
    first, _, removed = compute_question_stats(load_results(paper))
    assert [option.total_count for option in first.options] == [4, 2, 1]
    assert (removed.question.label, removed.all_students.student_count) == ("old 3", 7)
