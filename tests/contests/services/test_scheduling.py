from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from common.db import batching
from contests.services.activities import (
    save_activity,
)
from contests.services.activity_problems import set_problem_points
from contests.services.deadlines import process_all_deadlines
from contests.services.participation_overrides import set_extension
from contests.services.participations import finish_participation, start_virtual_participation
from courses.models import Enrollment
from courses.services.enrollments import enroll_students, remove_enrollment
from grading.selectors.gradebook import Gradebook
from grading.services.overrides import set_grade_override
from tests.factories.contests import (
    DAY,
    create_activity,
    create_judged_submission,
    get_total_points,
    join_activity,
    start_paper_attempt,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
)
from tests.support.activity_forms import (
    format_datetime_input,
    post_settings,
)
from tests.support.batch_jobs import finish_pending_jobs
from tests.support.pages import build_url, post_and_get_messages


def test_extra_time_reopens_auto_submitted_attempt(make_exam, student, setter, paper, advance_time):
    exam = make_exam(duration_minutes=30)
    participation = join_activity(exam, student)
    attempt = start_paper_attempt(student, paper, exam, "B")
    advance_time(minutes=31)
    process_all_deadlines()
    set_extension(participation, extra_minutes=10, author=setter)
    assert start_paper_attempt(student, paper, exam, *CORRECT_ANSWERS) == attempt
    advance_time(minutes=1)
    finish_participation(participation)
    assert get_total_points(exam, student) == 100


@pytest.mark.parametrize(("start_delay_s", "expected_points"), [(0, 100), (3590, 0)])
def test_open_attempt_counts_when_started_before_shortened_deadline(
    make_exam, paper, student, setter, advance_time, start_delay_s, expected_points
):
    activity = make_exam(paper)
    join_activity(activity, student)
    advance_time(seconds=start_delay_s)
    start_paper_attempt(student, paper, activity)
    advance_time(seconds=3600 - start_delay_s)
    start_paper_attempt(student, paper, activity, *CORRECT_ANSWERS)
    activity.ends_at = timezone.now() - timedelta(seconds=30)
    save_activity(activity, author=setter)
    process_all_deadlines()
    assert get_total_points(activity, student) == expected_points


def test_extension_has_no_effect_when_common_deadline_is_later(
    make_homework, teacher_client, student, setter, problem, advance_time
):
    homework = make_homework(late_days=5, late_penalty_percent=20)
    extended_deadline = homework.ends_at + DAY
    set_extension(
        homework.participations.get(user=student),
        extended_deadline=extended_deadline,
        author=setter,
    )
    post_settings(
        teacher_client, homework, ends_at=format_datetime_input(homework.ends_at + 4 * DAY)
    )
    advance_time(days=3)
    create_judged_submission(student, problem, homework, "AC")
    assert get_total_points(homework, student) == 100
    form = {"extended_deadline": format_datetime_input(extended_deadline), "extra_minutes": 5}
    assert (
        post_and_get_messages(
            teacher_client, build_url("participant-grades", homework, student.pk), form
        )
        == "The extension was saved."
    )


def test_extension_warns_when_time_limit_has_expired(
    make_exam, teacher_client, student, advance_time
):
    exam = make_exam(duration_minutes=30)
    join_activity(exam, student)
    advance_time(hours=1)
    form = {"extended_deadline": format_datetime_input(timezone.now() + DAY), "extra_minutes": 0}
    assert "add extra minutes" in post_and_get_messages(
        teacher_client, build_url("participant-grades", exam, student.pk), form
    )


def is_open(activity, user):
    return activity.participations.get(user=user).is_open


def test_override_or_extension_makes_virtual_participation_official(
    course, student, classmate, setter, problem, advance_time
):
    contest = create_activity("contest", course, [problem], author=setter)
    advance_time(hours=3)
    process_all_deadlines()
    for user in (student, classmate):
        start_virtual_participation(contest, user)
        create_judged_submission(user, problem, contest, "AC")
    advance_time(hours=3)
    overridden, extended = (contest.participations.get(user=user) for user in (student, classmate))
    set_grade_override(
        overridden, contest.activity_problems.get(), points=9000, comment="Oral", author=setter
    )
    assert Gradebook(course).columns[0].percents == {student.pk: 90}
    set_extension(extended, extended_deadline=timezone.now() + DAY, author=setter)
    assert is_open(contest, classmate)
    assert Gradebook(course).columns[0].percents == {student.pk: 90, classmate.pk: 100}


def test_worker_rescores_large_activity_after_crash(
    make_homework, course, setter, problem, monkeypatch
):
    users = User.objects.bulk_create(User(username=f"user{number}") for number in range(3))
    enroll_students(course, [Enrollment(user=user) for user in users])
    homework = make_homework()
    for enrollment in course.students:
        create_judged_submission(enrollment.user, problem, homework, "AC")
    monkeypatch.setattr(batching, "MAX_INLINE_ITEM_COUNT", 2)
    set_problem_points(
        homework.activity_problems.get(), 10, author=setter
    )  # as if it crashed after the commit
    assert {get_total_points(homework, enrollment.user) for enrollment in course.students} == {100}
    finish_pending_jobs()
    assert [get_total_points(homework, enrollment.user) for enrollment in course.students] == [
        10
    ] * 5


def test_reenrolled_student_participates_in_any_job_order(
    make_homework, course, setter, student, monkeypatch
):
    homework = make_homework()
    monkeypatch.setattr(batching, "MAX_INLINE_ITEM_COUNT", 0)
    remove_enrollment(course.enrollments.get(user=student), author=setter)
    monkeypatch.setattr(batching, "MAX_INLINE_ITEM_COUNT", 25)
    enroll_students(course, [Enrollment(user=student)])
    finish_pending_jobs()
    assert not homework.participations.get(user=student).is_withdrawn
