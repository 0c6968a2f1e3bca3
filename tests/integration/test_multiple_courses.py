"""Unrelated teachers share a site, its students and its public problems."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from contests.models import Activity
from contests.services.activities import set_published
from contests.services.deadlines import process_all_deadlines
from courses.services.enrollments import join_course
from objective.services.attempts import create_submitted_attempt, start_attempt
from tests.contests.conftest import make_contest
from tests.courses.conftest import (
    advance_time,
    course,
    make_exam,
    make_homework,
    make_paper,
    other_course,
    other_teacher_client,
    paper,
    problem,
    student_client,
    teacher_client,
)
from tests.factories.contests import (
    DAY,
    create_activity,
    create_judged_submission,
    get_total_points,
    join_activity,
    start_paper_attempt,
    submit_code,
)
from tests.factories.papers import SECRET_EXPLANATION, build_answers
from tests.support.activity_forms import format_datetime_input, post_settings
from tests.support.pages import build_url, get_html

__all__ = [
    "advance_time",
    "course",
    "make_contest",
    "make_exam",
    "make_homework",
    "make_paper",
    "other_course",
    "other_teacher_client",
    "paper",
    "problem",
    "student_client",
    "teacher_client",
]


REVOKED_TEXT = "no longer public"


@pytest.fixture
def make_other_activity(other_course, other_setter):
    return lambda problem, kind="homework", **settings: create_activity(
        kind, other_course, [problem], author=other_setter, **settings
    )


@pytest.fixture
def public_problem(make_problem):
    return make_problem()


@pytest.fixture
def shared_student(student, other_course):
    """`student`, enrolled in `other_course`."""
    join_course(student, other_course.join_code)
    return student


def test_backdated_homework_does_not_expose_earlier_submissions(
    other_teacher_client, make_other_activity, public_problem, shared_student, advance_time
):
    last_year = timezone.now() - 365 * DAY
    future_homework = make_other_activity(
        public_problem, starts_at=last_year + 400 * DAY, ends_at=last_year + 401 * DAY
    )
    submission = create_judged_submission(shared_student, public_problem, None, "AC")
    advance_time(days=1)
    past_homework = make_other_activity(
        public_problem, starts_at=last_year, ends_at=last_year + DAY
    )
    for homework in (past_homework, future_homework):
        post_settings(
            other_teacher_client,
            homework,
            starts_at=format_datetime_input(last_year),
            ends_at=format_datetime_input(timezone.now() + DAY),
        )
    assert other_teacher_client.get(submission.get_absolute_url()).status_code == 404


@pytest.mark.parametrize("kind", ["homework", "contest"])
def test_hidden_activity_of_other_course_does_not_block_homework(
    make_homework, make_other_activity, public_problem, shared_student, student_client, kind
):
    homework = make_homework(public_problem)
    hidden_activity = make_other_activity(public_problem, kind, shows_verdicts=False)

    def list_points():
        return [
            get_total_points(activity, shared_student) for activity in (homework, hidden_activity)
        ]

    submission = create_judged_submission(shared_student, public_problem, homework, "WA", 4000)
    assert "Wrong answer" in get_html(student_client, submission.get_absolute_url())
    assert list_points() == [40, 0]
    submission = create_judged_submission(shared_student, public_problem, None, "AC")
    assert student_client.get(submission.get_absolute_url()).status_code == 404
    assert list_points() == [100, 100]


def test_homework_rejects_submission_while_contest_has_same_problem(
    make_homework, make_contest, problem, student
):
    homework, contest = make_homework(), make_contest()
    join_activity(contest, student)
    with pytest.raises(PermissionDenied, match=contest.contest_id):
        submit_code(student, problem, homework)
    create_judged_submission(student, problem, None, "AC")
    assert (get_total_points(homework, student), get_total_points(contest, student)) == (0, 100)


def test_submission_counts_for_homework_of_both_courses(
    make_homework,
    make_other_activity,
    public_problem,
    shared_student,
    teacher_client,
    other_teacher_client,
):
    homework, other_homework = make_homework(public_problem), make_other_activity(public_problem)
    for target, credit in [(None, 3000), (other_homework, 6000)]:
        create_judged_submission(shared_student, public_problem, target, "WA", credit)
        assert get_total_points(homework, shared_student) == credit / 100
        assert get_total_points(other_homework, shared_student) == credit / 100
    for client, activity in [(teacher_client, homework), (other_teacher_client, other_homework)]:
        response = client.get(build_url("activity-submission-list", activity))
        assert len(response.context["activity_submissions"]) == 2


@pytest.mark.parametrize("cause", ["made private", "used in exam"])
def test_third_party_paper_is_revoked_when_owner_withdraws_it(
    make_exam,
    other_course,
    make_other_activity,
    other_teacher_client,
    other_setter,
    make_paper,
    make_user,
    make_client,
    advance_time,
    cause,
):
    paper, early_student, late_student = make_paper(), make_user("early"), make_user("late")
    homework = make_other_activity(paper, max_paper_attempts=2)
    unpublished_homework = make_other_activity(paper, publish=False)
    for user in (early_student, late_student):
        join_course(user, other_course.join_code)
    answers = build_answers(paper, "B")
    attempt = create_submitted_attempt(early_student, paper, answers, homework.contest_id)
    open_attempt = start_paper_attempt(early_student, paper, homework)
    review_url = build_url("attempt-review", homework, attempt.uuid)
    assert SECRET_EXPLANATION in get_html(other_teacher_client, review_url)

    if cause == "made private":
        paper.visibility = "private"
        paper.save()
    else:
        make_exam(paper)
    assert other_teacher_client.get(paper.get_absolute_url()).status_code == 404
    assert other_teacher_client.get(build_url("activity-problem", homework, "A")).status_code == 403
    assert make_client(early_student).get(open_attempt.get_absolute_url()).status_code == 403
    assert REVOKED_TEXT in get_html(other_teacher_client, homework.get_absolute_url())
    with pytest.raises(PermissionDenied, match=REVOKED_TEXT):
        start_attempt(late_student, paper, homework.contest_id)
    with pytest.raises(ValidationError, match=REVOKED_TEXT):
        set_published(unpublished_homework, True, author=other_setter)

    advance_time(hours=3)
    process_all_deadlines(Activity.objects.all())
    assert SECRET_EXPLANATION not in get_html(other_teacher_client, review_url)
    assert SECRET_EXPLANATION not in get_html(
        make_client(early_student), attempt.get_absolute_url()
    )
    assert make_client(late_student).get(paper.get_absolute_url()).status_code == 404
    assert get_total_points(homework, early_student) == 33.33


def test_revoked_coding_problem_stays_available_until_deadline(
    make_other_activity, public_problem, shared_student, student_client, advance_time
):
    homework = make_other_activity(public_problem)
    public_problem.visibility = "private"
    public_problem.save()
    problem_url = build_url("activity-problem", homework, "A")
    assert "Sums" in get_html(student_client, problem_url)
    create_judged_submission(shared_student, public_problem, None, "AC")
    advance_time(hours=3)
    assert student_client.get(problem_url).status_code == 403
    assert student_client.get(public_problem.get_absolute_url()).status_code == 404
    assert get_total_points(homework, shared_student) == 100


def test_public_problem_is_hidden_only_during_exam_of_its_owner(
    make_exam, make_other_activity, public_problem, client, advance_time
):
    url = public_problem.get_absolute_url()
    make_other_activity(public_problem, "exam")
    assert client.get(url).status_code == 200
    make_exam(public_problem)
    assert client.get(url).status_code == 404
    advance_time(hours=2)
    assert client.get(url).status_code == 200
