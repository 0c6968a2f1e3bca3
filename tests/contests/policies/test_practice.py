import pytest
from django.core.exceptions import PermissionDenied

from contests.services.activities import release_results
from tests.factories.contests import (
    join_activity,
    submit_code,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
    submit_answers,
)


def test_practice_is_denied_until_exam_results_are_released(
    make_exam, make_problem, make_paper, student, setter, advance_time
):
    problem, paper = make_problem(), make_paper()
    exam = join_activity(make_exam(problem, paper), student).activity
    advance_time(hours=2)
    with pytest.raises(PermissionDenied, match="practice this problem after"):
        submit_code(student, problem)
    with pytest.raises(PermissionDenied, match="practice this problem after"):
        submit_answers(student, paper, *CORRECT_ANSWERS)
    release_results(exam, author=setter)
    assert submit_code(student, problem)
