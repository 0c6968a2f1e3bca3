import pytest
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError


def test_validate_password_rejects_issued_format():
    with pytest.raises(ValidationError, match="reserved"):
        validate_password("qwer-asdf-zxcv")
