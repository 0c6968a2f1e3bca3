import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from knox.models import AuthToken

from tests.factories.contests import (
    create_judged_submission,
    join_activity,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
    SECRET_EXPLANATION,
    submit_answers,
)
from tests.support.pages import build_url, get_html, post_and_get_messages


@pytest.fixture
def restricted_exam(make_exam):
    return make_exam(allowed_networks="10.1.2.0/24, 2001:db8::/32")


def test_start_rejects_ip_address_outside_allowlist(restricted_exam, student_client):
    url = build_url("activity-enter", restricted_exam)
    assert "from your IP address" in post_and_get_messages(student_client, url, {"start": ""})


def test_lockdown_applies_ip_allowlist_to_sessions_and_tokens(
    restricted_exam, student_client, student, problem
):
    student_client.post(
        build_url("activity-enter", restricted_exam), {"start": ""}, REMOTE_ADDR="10.1.2.3"
    )
    token_client = Client(
        headers={"Authorization": f"Bearer {AuthToken.objects.create(student)[1]}"}
    )
    expected_statuses = {"10.1.2.9": 200, "::ffff:10.1.2.9": 200, "10.1.3.9": 403}
    forged_headers = {"X-Forwarded-For": "10.1.2.3"}
    for client, path in [
        (student_client, build_url("activity-problem", restricted_exam, "A")),
        (token_client, f"/api/v1/problems/{problem.uuid}"),
    ]:
        for ip_address, expected_status in expected_statuses.items():
            response = client.get(path, REMOTE_ADDR=ip_address, headers=forged_headers)
            assert response.status_code == expected_status


def test_clean_rejects_invalid_allowed_networks(restricted_exam):
    restricted_exam.allowed_networks = "room 4"
    with pytest.raises(ValidationError, match="'room' does not appear"):
        restricted_exam.clean()


def test_lockdown_denies_routes_outside_allowlist(make_exam, student_client, student):
    exam = join_activity(make_exam(), student).activity
    assert student_client.get("/submissions/").url == build_url("activity-detail", exam)
    assert student_client.get("/api/v1/submissions").status_code == 403


@pytest.fixture
def earlier_work(make_problem, make_paper, student):
    """A practice submission and a practice attempt, at a public problem and paper."""
    submission = create_judged_submission(
        student, make_problem(), None, "AC", code="print('from last week')"
    )
    return submission, submit_answers(student, make_paper(), *CORRECT_ANSWERS)


def test_lockdown_hides_earlier_work_on_exam_problems(
    earlier_work, make_exam, student_client, student, advance_time
):
    submission, attempt = earlier_work
    exam = join_activity(make_exam(submission.problem, attempt.paper), student).activity
    assert "last week" not in get_html(student_client, build_url("activity-problem", exam, "A"))
    for path in (submission.get_absolute_url(), attempt.get_absolute_url()):
        assert student_client.get(path).status_code == 404
    advance_time(hours=2)
    assert "last week" in get_html(student_client, submission.get_absolute_url())
    attempt_url = f"/api/v1/problems/submissions/{attempt.uuid}"
    assert SECRET_EXPLANATION not in get_html(student_client, attempt_url)
