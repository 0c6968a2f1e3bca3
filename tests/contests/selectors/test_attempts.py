import pytest
from django.core.exceptions import PermissionDenied

from contests.services.participation_overrides import set_extension
from tests.factories.contests import (
    get_total_points,
    start_paper_attempt,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
    SECRET_EXPLANATION,
)
from tests.support.pages import get_html


def test_extension_does_not_allow_attempt_after_answer_key_was_seen(
    make_homework, student_client, student, setter, paper, advance_time
):
    homework = make_homework(paper, max_paper_attempts=2)
    attempt = start_paper_attempt(student, paper, homework, "B")
    advance_time(hours=3)
    assert SECRET_EXPLANATION in get_html(student_client, attempt.get_absolute_url())
    set_extension(homework.participations.get(user=student), extra_minutes=600, author=setter)
    with pytest.raises(PermissionDenied, match="seen this paper's answer key"):
        start_paper_attempt(student, paper, homework, *CORRECT_ANSWERS)
    assert get_total_points(homework, student) == 33.33
