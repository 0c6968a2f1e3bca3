"""The format of the random passwords that teachers issue, such as `k7mq-x2ab-9hde`."""

import re

from django.core.exceptions import ValidationError
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # without look-alike characters
GROUP_COUNT, GROUP_LENGTH = 3, 4  # 59 bits
PATTERN = re.compile("-".join([f"[{ALPHABET}]{{{GROUP_LENGTH}}}"] * GROUP_COUNT))


def generate_password() -> str:
    return "-".join(get_random_string(GROUP_LENGTH, ALPHABET) for _index in range(GROUP_COUNT))


def has_issued_format(password: str) -> bool:
    return PATTERN.fullmatch(password) is not None


class ReservedFormatValidator:
    """The login throttle allows more attempts in this format, so users must not choose it."""

    def validate(self, password: str, user: object = None) -> None:
        if has_issued_format(password):
            raise ValidationError(
                _("The format xxxx-xxxx-xxxx is reserved for generated passwords. Choose another."),
                code="password_format_reserved",
            )

    def get_help_text(self) -> str:
        return _("Your password can't have the format xxxx-xxxx-xxxx.")
