from django.core.management import call_command

from tests.support.accounts import post_api_login


def test_removetwofactor_allows_login_with_password_only(totp_secret):
    call_command("removetwofactor", "student")
    assert post_api_login().status_code == 200
