from django.test import Client

from tests.factories.users import PASSWORD
from tests.support.accounts import is_token_valid, post_api_login, request_api_token
from tests.support.totp import generate_totp_code


def test_login_returns_valid_token_ignoring_username_case(student):
    data = post_api_login("Student").json()["data"]
    assert data["user"]["username"] == "student"
    assert is_token_valid(data["token"])


def test_api_returns_401_for_invalid_token(client, db):
    response = client.get("/api/v1/submissions", headers={"Authorization": "Bearer wrong"})
    assert response.status_code == 401


def test_login_returns_401_for_wrong_password_or_inactive_user(student, make_user):
    make_user("inactive", is_active=False)
    for response in (post_api_login("student", "wrong"), post_api_login("inactive")):
        assert (response.status_code, response.json()["code"]) == (401, "UNAUTHORIZED")


def test_api_rejects_session_that_lacks_second_factor(totp_secret, client):
    client.post("/accounts/login/", {"login": "student", "password": PASSWORD})
    assert client.get("/api/v1/submissions").status_code == 401


def test_login_rejects_missing_or_wrong_code_with_two_factor(totp_secret):
    assert "two-factor" in post_api_login().json()["error"]
    assert post_api_login(code="abcdef").status_code == 401


def test_login_accepts_each_two_factor_code_once(totp_secret):
    code = generate_totp_code(totp_secret)
    assert is_token_valid(request_api_token(code=code))
    assert post_api_login(code=code).status_code == 401


def test_login_rejects_valid_code_after_too_many_wrong_codes(totp_secret):
    for _ in range(10):
        post_api_login(code="abcdef")
    assert "Too many" in post_api_login(code=generate_totp_code(totp_secret)).json()["error"]


def test_logout_revokes_its_token(student):
    token = request_api_token()
    response = Client().post("/api/v1/auth/logout", headers={"Authorization": f"Bearer {token}"})
    assert response.status_code == 204
    assert not is_token_valid(token)
