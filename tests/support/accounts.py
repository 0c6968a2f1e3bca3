"""Logins and token checks through HTTP, each with a new client."""

from django.test import Client

from tests.factories.users import PASSWORD


def post_api_login(username="student", password=PASSWORD, *, ip_address="127.0.0.1", **fields):
    """`ip_address` is only the value of REMOTE_ADDR: the test client opens no connection."""
    body = {"login": username, "password": password, **fields}
    return Client().post("/api/v1/auth/login", body, "application/json", REMOTE_ADDR=ip_address)


def request_api_token(**fields):
    return post_api_login(**fields).json()["data"]["token"]


def is_token_valid(token):
    response = Client().get("/api/v1/submissions", headers={"Authorization": f"Bearer {token}"})
    return response.status_code == 200


def post_signup(client, username):
    form = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    return client.post("/accounts/signup/", form, follow=True)


def post_admin_user_form(client, user, **fields):
    form = {"username": user.username, "date_joined_0": "2026-01-01", "date_joined_1": "00:00"}
    return client.post(f"/admin/accounts/user/{user.pk}/change/", form | fields)
