import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from contests.services.participation_overrides import set_extension
from objective.services.attempts import create_submitted_attempt, start_attempt
from tests.factories.contests import (
    create_judged_submission,
    get_total_points,
    join_activity,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
    SECRET_EXPLANATION,
    build_answers,
)
from tests.support.pages import build_url, get_html


def test_exam_with_visible_verdicts_hides_paper_score(
    make_exam, student_client, student, problem, paper
):
    exam = make_exam(shows_verdicts=True)
    join_activity(exam, student)
    submission = create_judged_submission(student, problem, exam, "WA", 4321)
    attempt = create_submitted_attempt(student, paper, build_answers(paper, "B"), exam.contest_id)
    assert "Wrong answer" in get_html(student_client, submission.get_absolute_url())
    overview = get_html(student_client, build_url("activity-detail", exam))
    assert "43.21" in overview
    assert "33.33" not in overview + get_html(student_client, attempt.get_absolute_url())
    assert "76.54" not in overview


def test_homework_shows_score_at_once_and_answer_key_after_last_deadline(
    make_homework, student_client, student, classmate, setter, paper, advance_time
):
    homework = make_homework(paper, max_paper_attempts=2)
    set_extension(homework.participations.get(user=classmate), extra_minutes=60, author=setter)
    create_submitted_attempt(student, paper, build_answers(paper, "B"), homework.contest_id)
    attempt = create_submitted_attempt(
        student, paper, build_answers(paper, *CORRECT_ANSWERS), homework.contest_id
    )
    with pytest.raises(ValidationError, match="all your attempts"):
        start_attempt(student, paper, homework.contest_id)
    with pytest.raises(PermissionDenied):
        start_attempt(student, paper)
    assert get_total_points(homework, student) == 100
    advance_time(hours=2)
    page = get_html(student_client, attempt.get_absolute_url())
    assert '"score">100<' in page
    assert SECRET_EXPLANATION not in page
    advance_time(hours=1)
    assert SECRET_EXPLANATION in get_html(student_client, attempt.get_absolute_url())
