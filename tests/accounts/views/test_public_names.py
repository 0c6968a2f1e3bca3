import pytest
from django.test import Client

from accounts.models import User
from courses.services.courses import create_course
from tests.factories.users import PASSWORD
from tests.support.accounts import post_signup

PUBLIC_NAME_URL = "/accounts/public-name/"


def get_signup_errors(username):
    response = post_signup(Client(), username)
    return {} if response.redirect_chain else response.context["form"].errors


def test_edit_public_name_sets_and_clears_name(roster_user, make_client):
    client = make_client(roster_user)
    response = client.post(PUBLIC_NAME_URL, {"public_name": "小明"})
    assert response.url == "/users/@%E5%B0%8F%E6%98%8E/"
    assert client.post(PUBLIC_NAME_URL, {"public_name": ""}).url == PUBLIC_NAME_URL
    assert User.objects.get().public_name is None


def test_login_accepts_username_but_not_public_name(roster_user, make_client):
    make_client(roster_user).post(PUBLIC_NAME_URL, {"public_name": "owl"})
    for login, expected_status in (("b21dccn042", 302), ("owl", 200)):
        form = {"login": login, "password": PASSWORD}
        assert Client().post("/accounts/login/", form).status_code == expected_status


@pytest.mark.parametrize(
    "name",
    [
        "B21DCCN042",
        "x_b21dccn042",
        "ｂ２１dccn042",  # noqa: RUF001
        "me77001234",
        "STUDENT",
        "admin",
        "Anonymous",
        "a b",
        "<b>",
    ],
)
def test_edit_public_name_rejects_invalid_name(roster_user, student, setter, make_client, name):
    course = create_course("Algorithms", teacher=setter)
    course.enrollments.create(user=roster_user, student_number="S77001234")
    response = make_client(roster_user).post(PUBLIC_NAME_URL, {"public_name": name})
    assert list(response.context["form"].errors) == ["public_name"]
    assert User.objects.get(pk=roster_user.pk).public_name is None


def test_edit_public_name_ignores_user_with_public_username(student, make_client):
    make_client(student).post(PUBLIC_NAME_URL, {"public_name": "other"})
    assert User.objects.get().public_name == "student"


def test_edit_public_name_gives_same_error_for_used_and_unused_student_number(
    roster_user, make_user, make_client
):
    client = make_client(make_user("other", has_private_username=True))
    used_errors, unused_errors = (
        client.post(PUBLIC_NAME_URL, {"public_name": name}).context["form"].errors
        for name in ("b21dccn042", "b21dccn043")
    )
    assert used_errors == unused_errors != {}


def test_signup_gives_same_error_for_used_and_unused_student_number(roster_user):
    assert get_signup_errors("B21DCCN042") == get_signup_errors("b22dccn999") != {}
    assert get_signup_errors("b21dccn0421") == {}


def test_signup_rejects_username_that_is_a_public_name(roster_user, make_client):
    make_client(roster_user).post(PUBLIC_NAME_URL, {"public_name": "owl"})
    assert "username" in get_signup_errors("OWL")
