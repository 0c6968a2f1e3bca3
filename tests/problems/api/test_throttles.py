import pytest

from problems.api.throttles import StudentEditThrottle
from problems.models import Problem

QUESTION_ID = "00000000-0000-0000-0000-000000000000"
EDIT_LIMIT = StudentEditThrottle().num_requests


def consume_rate_limit(client, user):
    problem = Problem.objects.create(title="Own", owner=user)
    url = f"/api/v1/problems/{problem.display_id}"
    for _ in range(EDIT_LIMIT):
        assert client.put(url, {"description": "Text"}, "application/json").status_code == 200
    return url


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("post", "problems"),
        ("post", "problems/import-bundle"),
        ("put", "problems/U1"),
        ("delete", "problems/U1"),
        ("delete", "problems/U1/support-package"),
        ("post", "problems/U1/questions"),
        ("put", f"problems/U1/questions/{QUESTION_ID}"),
        ("delete", f"problems/U1/questions/{QUESTION_ID}"),
    ],
)
def test_student_write_returns_429_past_limit(student, make_client, method, path):
    client = make_client(student)
    consume_rate_limit(client, student)
    response = getattr(client, method)(f"/api/v1/{path}", {}, "application/json")
    assert (response.status_code, response.json()["code"]) == (429, "RATE_LIMITED")
    assert 0 < int(response["Retry-After"]) <= 60


def test_student_read_succeeds_past_limit(student, make_client):
    client = make_client(student)
    assert client.get(consume_rate_limit(client, student)).status_code == 200


def test_setter_write_succeeds_past_limit(setter, make_client):
    client = make_client(setter)
    assert client.put(consume_rate_limit(client, setter), {}, "application/json").status_code == 200
