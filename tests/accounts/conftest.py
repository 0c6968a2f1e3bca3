import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret


@pytest.fixture
def totp_secret(student):
    """Enable two-factor authentication for `student`."""
    secret = generate_totp_secret()
    TOTP.activate(student, secret)
    return secret


@pytest.fixture
def roster_user(make_user):
    return make_user("b21dccn042", has_private_username=True)
