from objective.selectors.scores import get_best_practice_scores, list_best_counted_attempts
from tests.factories.papers import CORRECT_ANSWERS, submit_answers, update_paper_settings


def test_best_counted_attempts_exclude_those_after_key_was_seen(
    student_client, student, classmate, setter, paper
):
    update_paper_settings(paper, key_release="withheld")
    first_attempt = submit_answers(student, paper, "B")
    submit_answers(student, paper, "B", "AC")
    update_paper_settings(paper, key_release="at_once")
    student_client.get(first_attempt.get_absolute_url())
    submit_answers(student, paper, *CORRECT_ANSWERS)
    submit_answers(classmate, paper)
    submit_answers(classmate, paper, *CORRECT_ANSWERS)
    submit_answers(setter, paper, *CORRECT_ANSWERS)
    score_by_name = {
        attempt.student_name: attempt.score for attempt in list_best_counted_attempts(paper)
    }
    assert score_by_name == {"student": 6667, "classmate": 0}
    assert get_best_practice_scores(student, [paper.pk]) == {paper.pk: 10000}
