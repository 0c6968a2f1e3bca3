import pytest
from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import Group

from accounts.models import User
from accounts.services.public_names import set_public_name
from tests.factories.users import PASSWORD
from tests.support.accounts import post_admin_user_form


@pytest.fixture
def admin_client(make_client, admin):
    return make_client(admin)


def test_add_user_grants_admin_access_with_setters_group(admin_client, make_client):
    form = {
        "username": "newcomer",
        "password1": PASSWORD,
        "password2": PASSWORD,
        "usable_password": "true",
        "groups": [Group.objects.get(name="Setters").pk],
    }
    admin_client.post("/admin/accounts/user/add/", form)
    client = make_client(User.objects.get(username="newcomer"))
    assert client.get("/admin/problems/problem/add/").status_code == 200
    assert client.get("/admin/courses/course/").status_code == 200
    assert client.get("/admin/contests/activity/").status_code == 200
    assert client.get("/admin/accounts/user/").status_code == 403


def test_add_user_rejects_username_that_is_a_public_name(admin_client, roster_user):
    set_public_name(roster_user, "owl")
    form = {"username": "owl", "usable_password": "false"}
    response = admin_client.post("/admin/accounts/user/add/", form)
    assert "as their public name" in response.text


def test_change_email_removes_old_address_from_password_reset(admin_client, student):
    EmailAddress.objects.create(user=student, email="old@else.example", verified=True)
    post_admin_user_form(admin_client, student, email="Me@School.example", is_active="on")
    assert filter_users_by_email("old@else.example") == []
    assert filter_users_by_email("me@school.example") == [student]


def test_change_user_clears_public_name_when_username_becomes_private(admin_client, student):
    post_admin_user_form(admin_client, student, public_name="student", has_private_username="on")
    assert User.objects.get(pk=student.pk).public_name is None


def test_search_finds_user_by_public_name(admin_client, roster_user):
    set_public_name(roster_user, "owl")
    assert "b21dccn042" in admin_client.get("/admin/accounts/user/?q=owl").text


def test_disconnect_single_sign_on_affects_only_selected_users(admin_client, student, classmate):
    for user in (student, classmate):
        SocialAccount.objects.create(user=user, provider="sso", uid=user.username)
    form = {"action": "disconnect_single_sign_on", "_selected_action": [student.pk]}
    admin_client.post("/admin/accounts/user/", form)
    assert SocialAccount.objects.get().user == classmate


def test_add_token_returns_404(admin_client, student):
    response = admin_client.post("/admin/knox/authtoken/add/", {"user": student.pk})
    assert response.status_code == 404
    assert not student.auth_token_set.exists()
