import pytest

from accounts.models import User
from accounts.services.tokens import create_login_token
from tests.support.accounts import is_token_valid


def test_get_absolute_url_returns_profile_url():
    assert User(username="ada.l").get_absolute_url() == "/users/@ada.l/"


def test_save_updates_public_name_when_username_changes(student):
    student.username = "renamed"
    student.save(update_fields=["username"])
    assert User.objects.get().public_name == "renamed"


@pytest.mark.parametrize(
    "change_password",
    [lambda user: user.set_password("another one 99"), User.set_unusable_password],
    ids=["new", "unusable"],
)
def test_save_revokes_tokens_only_when_password_changes(student, change_password):
    token = create_login_token(student)
    student.save()
    assert is_token_valid(token)
    change_password(student)
    student.save()
    assert not is_token_valid(token)
