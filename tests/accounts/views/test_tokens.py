import re

import pytest

from accounts.services.tokens import create_login_token
from tests.factories.users import PASSWORD
from tests.support.accounts import is_token_valid

REVOKE_URL = "/accounts/tokens/revoke/"


@pytest.fixture
def owner_client(student, make_client):
    return make_client(student)


@pytest.fixture
def named_token(owner_client):
    owner_client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    response = owner_client.post("/accounts/tokens/new/", {"name": "My <script>", "days": 30})
    return re.search(r'value="([0-9a-f]{64})"', response.text)[1]


def get_revoke_form(client):
    """Return the data that the button of the newest token posts."""
    return {"key": re.search(r'name="key" value="(\w+)"', client.get("/accounts/tokens/").text)[1]}


def test_list_tokens_shows_escaped_name_without_secret(owner_client, named_token):
    html = owner_client.get("/accounts/tokens/").text
    assert "My &lt;script&gt;" in html
    assert named_token not in html


def test_create_token_requires_reauthentication(owner_client):
    response = owner_client.post("/accounts/tokens/new/", {"name": "x", "days": 30})
    assert response.url.startswith("/accounts/reauthenticate/")


def test_revoke_tokens_ignores_token_of_other_user(
    owner_client, named_token, classmate, make_client
):
    make_client(classmate).post(REVOKE_URL, get_revoke_form(owner_client))
    assert is_token_valid(named_token)


def test_revoke_tokens_revokes_only_selected_token(owner_client, named_token, student):
    form = get_revoke_form(owner_client)
    login_token = create_login_token(student)
    owner_client.post(REVOKE_URL, form)
    assert not is_token_valid(named_token)
    assert is_token_valid(login_token)


def test_revoke_tokens_revokes_all_tokens(owner_client, named_token, student):
    login_token = create_login_token(student)
    owner_client.post(REVOKE_URL, {"all": ""})
    assert not is_token_valid(named_token)
    assert not is_token_valid(login_token)
