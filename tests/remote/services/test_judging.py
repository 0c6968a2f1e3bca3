from datetime import timedelta

import pytest
from django.utils import timezone

from common.encryption import encrypt_text
from contests.services.activities import end_activity
from contests.services.deadlines import process_all_deadlines
from courses.services.courses import create_course
from courses.services.enrollments import join_course
from judging.models import Judgement
from problems.messages import catalog
from tests.factories.contests import create_activity, join_activity
from tests.factories.submissions import submit_python
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.autosave import post_draft
from tests.support.remote_judge import DROP_RESPONSE

SUBMIT_REQUEST = "POST submissions"


@pytest.mark.parametrize(
    ("response", "note", "pause_s"),
    [
        ((429, {"error": "Slow down.", "retry_after": 42}), catalog.REMOTE_BUSY, 42),
        ((429, b""), catalog.REMOTE_BUSY, 10),
        ((500, {"error": "Internal error."}), catalog.REMOTE_UNREACHABLE, 1),
        ((404, b"<h1>Proxy error: unknown host</h1>"), catalog.REMOTE_UNREACHABLE, 1),
        ((302, b""), catalog.REMOTE_UNREACHABLE, 1),
        ((200, b"[" * 100_000), catalog.REMOTE_UNREACHABLE, 1),
        ((201, {"data": {"id": "../auth/logout"}}), catalog.REMOTE_UNREACHABLE, 1),
        (DROP_RESPONSE, catalog.REMOTE_UNREACHABLE, 1),
    ],
)
def test_judge_remotely_pauses_site_and_submits_once_after_outage(
    remote_judge, site, submission, run_attempt, response, note, pause_s
):
    remote_judge.injected_responses[SUBMIT_REQUEST], started_at = response, timezone.now()
    judgement = run_attempt()
    assert (judgement.state, judgement.note, judgement.failure_count) == ("pending", note, 0)
    site.refresh_from_db()
    paused_at = site.paused_until - timedelta(seconds=pause_s)
    assert started_at - timedelta(seconds=1) < paused_at <= timezone.now()
    judgement = run_attempt()
    assert (judgement.verdict, judgement.note, len(remote_judge.submissions)) == ("AC", "", 1)
    assert "GET /redirect-target" not in remote_judge.requests


def test_judge_remotely_does_not_reuse_older_submission_of_same_code(
    remote_judge, student, submission, run_attempt
):
    run_attempt()
    submit_python(student, submission.problem)
    remote_judge.injected_responses[SUBMIT_REQUEST] = (500, b"")
    run_attempt()
    assert (run_attempt().verdict, len(remote_judge.submissions)) == ("AC", 2)


def test_claim_site_judgement_moves_failed_attempt_to_back(
    remote_judge, student, submission, run_attempt
):
    other_submission = submit_python(student, submission.problem, f"{ACCEPTED_CODE}# Another\n")
    Judgement.objects.update(queue_order_at=timezone.now())
    remote_judge.injected_responses[SUBMIT_REQUEST] = (500, b"")
    assert run_attempt().submission == submission
    assert run_attempt().submission == other_submission


def test_judge_remotely_resumes_polling_after_token_expires(remote_judge, submission, run_attempt):
    result, remote_judge.result = remote_judge.result, None
    assert run_attempt().note == catalog.REMOTE_JUDGING
    remote_judge.result, remote_judge.token = result, "second"
    assert (run_attempt().verdict, len(remote_judge.submissions)) == ("AC", 1)
    assert remote_judge.requests.count("POST auth/login") == 2


def test_judge_remotely_resubmits_lost_submission_up_to_limit(
    remote_judge, submission, run_attempt
):
    remote_judge.result = None
    while not run_attempt().is_done:
        remote_judge.submissions.clear()
    assert Judgement.objects.get().verdict == "IE"
    assert remote_judge.requests.count(SUBMIT_REQUEST) == 5


def test_judge_remotely_keeps_judgement_pending_with_wrong_password(site, submission, run_attempt):
    site.filter_if_unchanged().update(encrypted_password=encrypt_text("wrong"), encrypted_token="")
    assert run_attempt().state == "pending"
    site.refresh_from_db()
    assert "401" in site.last_error
    assert site.paused_until > timezone.now() + timedelta(minutes=4)


@pytest.mark.parametrize(
    ("response", "expected_error"),
    [((400, {"error": "Too long."}), "Too long."), ((200, b" " * 9 * 2**20), "larger than 8 MB")],
    ids=["400", "oversized"],
)
def test_judge_remotely_ends_as_internal_error_after_rejection(
    remote_judge, submission, run_attempt, response, expected_error
):
    remote_judge.injected_responses[SUBMIT_REQUEST] = response
    judgement = run_attempt()
    assert judgement.verdict == "IE"
    assert expected_error in judgement.internal_error


def test_judge_remotely_times_out_one_day_after_first_attempt(
    remote_judge, submission, run_attempt
):
    """Time in the queue does not count, since a long rejudge can keep a judgement there."""
    for should_time_out in (False, True):
        remote_judge.injected_responses[SUBMIT_REQUEST] = (503, b"")
        Judgement.objects.update(queue_order_at=timezone.now() - timedelta(hours=25))
        assert ("within a day" in run_attempt().internal_error) == should_time_out


def test_judge_remotely_receives_exam_draft_at_deadline(
    linked_problem, setter, student, make_client, run_attempt
):
    course = create_course("Algorithms", teacher=setter)
    join_course(student, course.join_code)
    starts_at = timezone.now() - timedelta(minutes=1)
    exam = create_activity("exam", course, [linked_problem], author=setter, starts_at=starts_at)
    participation = join_activity(exam, student)
    assert post_draft(make_client(student), exam, ACCEPTED_CODE).status_code == 204
    end_activity(exam, author=setter)
    process_all_deadlines()
    submission = run_attempt().submission
    assert submission.code == ACCEPTED_CODE
    assert submission == participation.activity_submissions.get().submission
