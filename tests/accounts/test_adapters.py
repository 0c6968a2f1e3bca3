from types import SimpleNamespace

from allauth.socialaccount.models import SocialAccount, SocialLogin

from accounts.adapters import SingleSignOnAdapter
from accounts.models import User
from tests.support.accounts import post_signup


def test_signup_creates_student(client, db):
    assert "newcomer" in post_signup(client, "newcomer").text
    assert not User.objects.get().is_staff


def test_signup_is_rejected_when_closed(client, db, settings):
    settings.SIGNUP_OPEN = False
    assert "closed" in post_signup(client, "newcomer").text
    assert not User.objects.exists()
    assert "/accounts/signup/" not in client.get("/accounts/login/").text


def test_populate_user_derives_different_uid_for_other_issuer():
    def derive_uid(issuer_url):
        provider = SimpleNamespace(app=SimpleNamespace(settings={"server_url": issuer_url}))
        login = SocialLogin(User(), SocialAccount(uid="1"), provider=provider)
        SingleSignOnAdapter().populate_user(None, login, {})
        return login.account.uid

    assert derive_uid("https://a.example") == derive_uid("https://a.example")
    assert derive_uid("https://a.example") != derive_uid("https://b.example")
