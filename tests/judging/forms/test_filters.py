from datetime import timedelta

from django.utils import timezone

from problems.models import Problem
from tests.factories.submissions import insert_submission


def test_submission_filter_uses_current_judgement(make_client, student, setter):
    problem = Problem.objects.create(title="Sums", owner=setter, visibility="public")
    accepted = insert_submission(student, problem, "AC")
    failed = insert_submission(student, problem, "RE", has_error=True)
    pending = insert_submission(student, problem)
    for query, expected in {
        "verdict=AC": [accepted],
        "status=finished": [accepted],
        "status=error": [failed],
        "status=pending": [pending],
        f"to={timezone.localdate()}": [pending, failed, accepted],
        f"to={timezone.localdate() - timedelta(days=1)}": [],
    }.items():
        body = make_client(student).get(f"/api/v1/submissions?{query}").json()
        expected_ids = [str(submission.uuid) for submission in expected]
        assert [row["id"] for row in body["data"]] == expected_ids
        assert body["pagination"]["total"] == len(expected)
