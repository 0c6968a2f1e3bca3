import pytest

from contests.services.deadlines import process_all_deadlines
from objective.exceptions import StaleAttemptError
from objective.services.attempts import create_submitted_attempt, save_answers
from tests.factories.contests import (
    get_total_points,
    join_activity,
    start_paper_attempt,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
    build_answers,
)
from tests.support.pages import build_url


def test_saved_answers_are_submitted_at_deadline(
    make_exam, student_client, student, paper, advance_time
):
    exam = make_exam(duration_minutes=30)
    join_activity(exam, student)
    attempt = start_paper_attempt(student, paper, exam, "B", "AC")
    advance_time(minutes=30)
    with pytest.raises(StaleAttemptError):
        save_answers(attempt, {}, revision=attempt.version.revision)
    process_all_deadlines()
    assert get_total_points(exam, student) == 66.67
    late_form = {
        "revision": attempt.version.revision,
        attempt.version.question_snapshots[2]["id"]: "true",
    }
    student_client.post(attempt.get_absolute_url(), late_form)
    assert get_total_points(exam, student) == 66.67


def test_auto_submitted_attempt_is_not_late_and_is_ignored_when_blank(
    make_homework, teacher_client, student, classmate, paper, advance_time
):
    homework = make_homework(paper, late_days=1, scoring_rule="last", max_paper_attempts=2)
    start_paper_attempt(student, paper, homework, *CORRECT_ANSWERS)
    create_submitted_attempt(
        classmate, paper, build_answers(paper, *CORRECT_ANSWERS), homework.contest_id
    )
    advance_time(minutes=1)
    start_paper_attempt(classmate, paper, homework)
    advance_time(days=2)
    teacher_client.get(build_url("activity-grades", homework))
    assert (get_total_points(homework, student), get_total_points(homework, classmate)) == (
        100,
        100,
    )
