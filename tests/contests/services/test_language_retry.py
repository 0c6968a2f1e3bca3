import pytest

from contests.models import Draft
from contests.services.auto_submission import repeat_auto_submission
from contests.services.deadlines import auto_submit_overdue_work
from judging.services.submissions import create_submission
from tests.factories.contests import get_total_points, join_activity
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE

SYNTAX_ERROR = "def f(:\n"


@pytest.fixture
def running_exam(make_exam, problem, student):
    activity = make_exam(problem)
    join_activity(activity, student)
    return activity


@pytest.fixture
def compile_error(running_exam, problem, student, judge):
    submission = create_submission(student, problem, language="c", code=ACCEPTED_CODE)
    judge.run_pending_judgements()
    return submission


@pytest.mark.parametrize(
    ("language", "code", "allowed_languages", "expected_languages", "expected_points"),
    [
        ("c", ACCEPTED_CODE, [], ["c", "python3"], 100),
        ("c", ACCEPTED_CODE, ["c"], ["c"], 0),
        ("c", ACCEPTED_CODE + SYNTAX_ERROR, [], ["c", "python3"], 0),
        ("python3", ACCEPTED_CODE + SYNTAX_ERROR, [], ["python3"], 0),
    ],
)
def test_auto_submitted_draft_is_retried_in_detected_language(
    make_exam,
    problem,
    student,
    judge,
    advance_time,
    language,
    code,
    allowed_languages,
    expected_languages,
    expected_points,
):
    activity = make_exam(problem, allowed_languages=allowed_languages)
    participation = join_activity(activity, student)
    Draft.objects.create(
        participation=participation,
        activity_problem=activity.activity_problems.get(),
        language=language,
        code=code,
    )
    advance_time(hours=3)
    auto_submit_overdue_work(activity)
    judge.run_pending_judgements()
    submissions = student.submissions.order_by("pk")
    assert [submission.language for submission in submissions] == expected_languages
    assert get_total_points(activity, student) == expected_points


def test_submission_is_not_retried_while_author_has_time(compile_error, student):
    assert student.submissions.count() == 1


def test_submission_is_retried_when_compile_error_follows_deadline(
    running_exam, problem, student, judge, advance_time
):
    create_submission(student, problem, language="c", code=ACCEPTED_CODE)
    advance_time(hours=3)
    judge.run_pending_judgements()
    assert get_total_points(running_exam, student) == 100


def test_repeat_auto_submission_deletes_retries_of_replaced_draft(
    running_exam, student, judge, advance_time
):
    participation, activity_problem = (
        running_exam.participations.get(user=student),
        running_exam.activity_problems.get(),
    )
    Draft.objects.create(
        participation=participation,
        activity_problem=activity_problem,
        language="c",
        code=ACCEPTED_CODE,
    )
    advance_time(hours=3)
    auto_submit_overdue_work(running_exam)
    judge.run_pending_judgements()
    participation.drafts.update(language="python3", code=PARTIAL_CODE)
    repeat_auto_submission(participation.drafts.all(), arrived_at=participation.opens_at)
    assert [submission.code for submission in student.submissions.all()] == [PARTIAL_CODE]
