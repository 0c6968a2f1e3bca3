import pytest
from django.test import Client

from neuro_oj.api import problems


@pytest.mark.parametrize(
    ("method", "path", "body", "expected_status", "expected_code"),
    [
        ("GET", "/api/v1/nowhere", "", 404, "NOT_FOUND"),
        ("GET", "/api/v1/problems/P9", "", 404, "NOT_FOUND"),
        ("GET", "/api/v1/submissions", "", 401, "UNAUTHORIZED"),
        ("POST", "/api/v1/auth/login", "{", 400, "VALIDATION_ERROR"),
        ("POST", "/api/v1/auth/login", "[]", 400, "VALIDATION_ERROR"),
        ("POST", "/api/v1/auth/login", "[" * 99_999, 400, "VALIDATION_ERROR"),
        ("POST", "/api/v1/auth/login", " " * 9_999_999, 413, "VALIDATION_ERROR"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_error_response_has_code_message_and_request_id(
    db, client, method, path, body, expected_status, expected_code
):
    response = client.generic(method, path, body, "application/json")
    assert (response.status_code, response.json()["code"]) == (expected_status, expected_code)
    assert response.json().keys() >= {"error", "request_id"}


def test_unhandled_exception_is_logged_but_not_disclosed(db, client, monkeypatch, caplog):
    monkeypatch.setattr(problems, "get_visible_problem", lambda *arguments: {}["secret"])
    response = client.get("/api/v1/problems/P1")
    assert (response.status_code, response.json()["code"]) == (500, "INTERNAL_ERROR")
    assert "secret" not in response.text
    assert response.json()["request_id"] in caplog.text


def test_session_request_is_forbidden_without_csrf_token(student, problem):
    client = Client(enforce_csrf_checks=True)
    client.force_login(student)
    body = {"problem_id": "U1", "language": "python3", "code": "pass"}
    assert client.post("/api/v1/submissions", body, "application/json").status_code == 403
