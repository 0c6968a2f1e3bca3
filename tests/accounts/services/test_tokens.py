from accounts.services import tokens
from accounts.services.tokens import LOGIN_TOKEN_LIFETIME, create_login_token, create_named_token
from tests.factories.users import PASSWORD
from tests.support.accounts import is_token_valid, request_api_token
from tests.support.totp import generate_totp_code


def test_create_login_token_deletes_oldest_login_token_at_limit(student, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_TOKEN_COUNT", 2)
    named_token = create_named_token(student, "kept", LOGIN_TOKEN_LIFETIME)
    login_tokens = [create_login_token(student) for _ in range(3)]
    assert is_token_valid(named_token)
    assert list(map(is_token_valid, login_tokens)) == [False, True, True]


def test_enabling_two_factor_revokes_only_login_tokens(
    student, make_client, django_capture_on_commit_callbacks
):
    login_token = request_api_token()
    named_token = create_named_token(student, "kept", LOGIN_TOKEN_LIFETIME)
    client, url = make_client(student), "/accounts/2fa/totp/activate/"
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    with django_capture_on_commit_callbacks(execute=True):
        client.post(url, {"code": generate_totp_code(client.get(url).context["form"].secret)})
    assert not is_token_valid(login_token)
    assert is_token_valid(named_token)
