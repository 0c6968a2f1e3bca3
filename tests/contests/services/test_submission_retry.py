"""A browser retries a submission that failed while it was offline."""

import pytest
from django.utils import timezone

from contests.models import LateWork
from contests.services.late_work import review_late_work
from tests.factories.contests import get_total_points, join_activity, submit_code
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support.pages import build_url, get_html


@pytest.fixture(params=["make_homework", "make_contest"])
def participation(request, student):
    return join_activity(request.getfixturevalue(request.param)(), student)


def prepare_retry(client, activity):
    """Return a function that retries a submission made now, and returns the status code."""
    form = {"language": "python3", "code": ACCEPTED_CODE, "edited_at": timezone.now().timestamp()}
    return lambda: (
        client.post(build_url("activity-submission-retry", activity, "A"), form).status_code
    )


def test_retry_submits_once_before_deadline(participation, make_client, student, judge):
    retry = prepare_retry(make_client(student), participation.activity)
    assert (retry(), retry()) == (204, 204)
    judge.run_pending_judgements()
    assert (
        participation.activity_submissions.count(),
        get_total_points(participation.activity, student),
    ) == (
        1,
        100,
    )


@pytest.mark.parametrize("delay_hours", [0, 3])
def test_retry_is_dropped_after_later_submission(
    participation, make_client, student, problem, advance_time, delay_hours
):
    retry = prepare_retry(make_client(student), participation.activity)
    advance_time(seconds=1)
    submit_code(student, problem, participation.activity, PARTIAL_CODE)
    advance_time(hours=delay_hours)
    assert retry() == 204
    assert (participation.activity_submissions.get().submission.code, LateWork.objects.count()) == (
        PARTIAL_CODE,
        0,
    )


def test_retry_after_deadline_counts_only_once_accepted(
    participation, make_client, student, setter, judge, advance_time
):
    retry = prepare_retry(make_client(student), participation.activity)
    advance_time(hours=2)
    assert (retry(), participation.activity_submissions.count()) == (202, 0)
    assert "print(a + b)" in get_html(
        make_client(setter), build_url("activity-late-work", participation.activity)
    )
    review_late_work(
        participation.late_work, participation.late_work.get().pk, is_accepted=True, reviewer=setter
    )
    judge.run_pending_judgements()
    assert get_total_points(participation.activity, student) == 100


def test_retry_is_rejected_before_start(make_contest, make_client, student):
    activity = make_contest(duration_minutes=30)
    assert prepare_retry(make_client(student), activity)() == 404


def test_retry_is_rejected_for_exam(make_exam, make_client, student, advance_time):
    activity = join_activity(make_exam(), student).activity
    advance_time(hours=2)
    assert prepare_retry(make_client(student), activity)() == 404
