import pytest
from django.core.exceptions import ValidationError

from contests.services.activities import release_results
from contests.services.participation_overrides import set_extension
from courses.services.courses import create_course
from courses.services.enrollments import join_course, leave_course
from objective.services import attempts
from objective.services.attempts import create_submitted_attempt, start_attempt
from objective.services.deadlines import auto_submit_overdue_attempts
from objective.services.scores import override_question_score
from tests.factories.contests import (
    DAY,
    HOUR,
    create_activity,
    get_total_points,
    start_paper_attempt,
)
from tests.factories.papers import CORRECT_ANSWERS, build_answers, get_question_ids
from tests.support.activity_forms import format_datetime_input, post_settings
from tests.support.pages import build_url, get_html


def submit_attempt(user, paper, activity, choices=CORRECT_ANSWERS):
    return create_submitted_attempt(
        user, paper, build_answers(paper, *choices), activity.contest_id
    )


@pytest.mark.parametrize("shows_verdicts", [True, False])
def test_attempt_counts_for_every_open_homework(make_homework, paper, student, shows_verdicts):
    homeworks = [make_homework(paper, shows_verdicts=shows_verdicts) for _ in range(3)]
    submit_attempt(student, paper, homeworks[1])
    assert [get_total_points(activity, student) for activity in homeworks] == [100, 100, 100]


def test_shared_attempt_uses_up_the_attempt_limit(make_homework, paper, student, student_client):
    first, second = make_homework(paper, max_paper_attempts=2), make_homework(paper)
    attempt = submit_attempt(student, paper, first, choices=())
    with pytest.raises(ValidationError, match="all your attempts"):
        start_attempt(student, paper, second.contest_id)
    page = get_html(student_client, build_url("activity-problem", second, "A"))
    assert attempt.get_absolute_url() in page
    assert "Start new attempt" not in page
    submit_attempt(student, paper, first)
    assert (get_total_points(first, student), get_total_points(second, student)) == (100, 0)


def test_shared_attempt_does_not_block_an_open_attempt(make_homework, paper, student):
    first, second = make_homework(paper), make_homework(paper)
    open_attempt = start_paper_attempt(student, paper, second, *CORRECT_ANSWERS)
    submit_attempt(student, paper, first, choices=())
    attempts.submit_attempt(open_attempt, {}, revision=open_attempt.version.revision)
    assert get_total_points(second, student) == 100


def test_shared_attempt_takes_each_homeworks_late_penalty(
    make_homework, paper, student, advance_time
):
    overdue = make_homework(paper, late_days=1)
    closed = make_homework(paper)
    current = make_homework(paper, ends_at=overdue.ends_at + DAY)
    advance_time(hours=3)
    submit_attempt(student, paper, current)
    assert [get_total_points(activity, student) for activity in (overdue, closed, current)] == [
        90,
        0,
        100,
    ]


def test_extending_a_deadline_links_the_attempt(
    make_homework, paper, student, teacher_client, advance_time
):
    closed = make_homework(paper)
    current = make_homework(paper, ends_at=closed.ends_at + DAY)
    advance_time(hours=3)
    submit_attempt(student, paper, current)
    post_settings(teacher_client, closed, ends_at=format_datetime_input(closed.ends_at + 2 * HOUR))
    assert get_total_points(closed, student) == 100


@pytest.mark.parametrize(
    ("other_duration", "expected_points"), [(2 * HOUR, [100, 100]), (DAY, [0, 33.33])]
)
def test_reopening_a_shared_attempt_changes_only_open_homework(
    make_homework, paper, student, setter, advance_time, other_duration, expected_points
):
    extended = make_homework(paper)
    other = make_homework(paper, ends_at=extended.starts_at + other_duration)
    attempt = start_paper_attempt(student, paper, extended, *CORRECT_ANSWERS)
    advance_time(hours=3)
    auto_submit_overdue_attempts()
    set_extension(extended.participations.get(user=student), extra_minutes=600, author=setter)
    points_after_reopening = get_total_points(other, student)
    attempt.refresh_from_db()
    cleared_answers = {question_id: [] for question_id in get_question_ids(paper)[1:]}
    attempts.submit_attempt(attempt, cleared_answers, revision=attempt.version.revision)
    assert [points_after_reopening, get_total_points(other, student)] == expected_points
    assert get_total_points(extended, student) == 33.33


def test_student_cannot_leave_course_with_a_shared_attempt(make_homework, paper, student, setter):
    other_course = create_course("Other", teacher=setter)
    join_course(student, other_course.join_code)
    create_activity("homework", other_course, [paper], author=setter)
    submit_attempt(student, paper, make_homework(paper))
    with pytest.raises(ValidationError, match="You have submissions"):
        leave_course(other_course.enrollments.get(user=student))


def test_attempt_does_not_count_for_later_homework_or_an_exam(
    make_homework, make_exam, paper, student, advance_time
):
    exam = make_exam(paper)
    submit_attempt(student, paper, make_homework(paper))
    advance_time(minutes=1)
    assert (get_total_points(make_homework(paper), student), get_total_points(exam, student)) == (
        0,
        0,
    )


def test_question_override_rescores_every_homework(make_homework, paper, student, setter):
    first, second = make_homework(paper), make_homework(paper)
    attempt = submit_attempt(student, paper, first)
    override_question_score(
        attempt, get_question_ids(paper)[0], percent=0, comment="Copied", author=setter
    )
    assert get_total_points(second, student) == get_total_points(first, student) < 100


def test_hidden_score_is_shared_only_after_release(
    make_homework, paper, student, setter, advance_time
):
    hidden = make_homework(paper, shows_verdicts=False, is_released_manually=True)
    visible = make_homework(paper)
    submit_attempt(student, paper, hidden)
    assert get_total_points(visible, student) == 0
    advance_time(hours=3)
    release_results(hidden, author=setter)
    assert get_total_points(visible, student) == 100


def test_hidden_score_is_shared_once_its_homework_shows_verdicts(
    make_homework, paper, student, teacher_client
):
    hidden, visible = make_homework(paper, shows_verdicts=False), make_homework(paper)
    submit_attempt(student, paper, hidden)
    post_settings(teacher_client, hidden, shows_verdicts="on")
    assert get_total_points(visible, student) == 100


def test_other_course_teacher_reads_only_shared_attempts(
    make_homework, make_paper, make_user, student, client
):
    paper, other_teacher = make_paper(visibility="public"), make_user("other", is_setter=True)
    other_course = create_course("Other", teacher=other_teacher)
    join_course(student, other_course.join_code)
    other_homework = create_activity("homework", other_course, [paper], author=other_teacher)
    own_homework = make_homework(paper, max_paper_attempts=2)
    attempts = [submit_attempt(student, paper, own_homework) for _ in range(2)]
    client.force_login(other_teacher)
    responses = [
        client.get(build_url("attempt-review", other_homework, attempt.uuid))
        for attempt in attempts
    ]
    assert [response.status_code for response in responses] == [200, 404]
