import pytest

from contests.models import Draft
from contests.services.deadlines import auto_submit_overdue_work, process_all_deadlines
from contests.services.participation_overrides import set_extension
from judging.services.submissions import create_submission
from tests.factories.contests import (
    get_total_points,
    join_activity,
    submit_code,
)
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support.autosave import post_editor_code


@pytest.mark.parametrize(
    ("rule", "submitted_code", "expected_points", "expected_count"),
    [
        ("best", PARTIAL_CODE, 100, 2),
        ("best", ACCEPTED_CODE, 100, 1),
        ("last", PARTIAL_CODE, 50, 1),
        ("last", None, 100, 1),
    ],
    ids=range(4),
)
def test_draft_is_auto_submitted_unless_it_could_lower_grade(
    judge,
    make_exam,
    student_client,
    student,
    problem,
    advance_time,
    rule,
    submitted_code,
    expected_points,
    expected_count,
):
    exam = make_exam(problem, scoring_rule=rule)
    participation = join_activity(exam, student)
    if submitted_code:
        submit_code(student, problem, exam, submitted_code)
    assert post_editor_code(student_client, exam, ACCEPTED_CODE) == 204
    process_all_deadlines()
    assert participation.drafts.exists()
    advance_time(hours=2)
    process_all_deadlines()
    judge.run_pending_judgements()
    assert (get_total_points(exam, student), participation.activity_submissions.count()) == (
        expected_points,
        expected_count,
    )


def test_draft_saved_in_extra_time_replaces_auto_submission(
    judge, make_exam, student_client, student, setter, problem, advance_time
):
    exam = make_exam(problem, scoring_rule="last", duration_minutes=30)
    participation = join_activity(exam, student)
    post_editor_code(student_client, exam, PARTIAL_CODE)
    advance_time(minutes=31)
    process_all_deadlines()
    set_extension(participation, extra_minutes=10, author=setter)
    assert post_editor_code(student_client, exam, ACCEPTED_CODE) == 204
    advance_time(minutes=10)
    process_all_deadlines()
    judge.run_pending_judgements()
    assert get_total_points(exam, student) == 100


def test_draft_is_auto_submitted_after_compile_error_when_last_attempt_counts(
    make_exam, problem, student, judge, advance_time
):
    activity = make_exam(problem, scoring_rule="last")
    participation = join_activity(activity, student)
    create_submission(student, problem, language="c", code=ACCEPTED_CODE)
    judge.run_pending_judgements()
    Draft.objects.create(
        participation=participation,
        activity_problem=activity.activity_problems.get(),
        language="python3",
        code=ACCEPTED_CODE,
    )
    advance_time(hours=3)
    auto_submit_overdue_work(activity)
    judge.run_pending_judgements()
    assert get_total_points(activity, student) == 100
