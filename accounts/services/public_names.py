"""Rules for public names. No result here depends on whether one private username exists."""

import re
from collections.abc import Iterable

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from accounts.models import User
from common.db.search import normalize_search_text

MIN_IDENTIFIER_LENGTH = 4  # a shorter number in a name is a coincidence


def validate_name_available(name: str, user: User | None = None) -> None:
    """Validate a new username, or a new public name of `user`.

    A name that differs from a private username only in its digits is rejected like the username
    itself. Otherwise the sign-up form would tell anyone which student numbers have accounts.
    """
    other_users = User.objects.exclude(pk=user.pk if user else 0)
    private_users = other_users.filter(has_private_username=True).alias(length=Length("username"))
    pattern = re.sub("[0-9]", "[0-9]", re.escape(name))
    if private_users.filter(length=len(name), username__iregex=f"^{pattern}$").exists():
        raise ValidationError(_("Names in this format are reserved. Choose a different name."))
    is_reserved = name.lower() in (*settings.ACCOUNT_USERNAME_BLACKLIST, "anonymous")
    if is_reserved or other_users.filter(public_name__iexact=name).exists():
        raise ValidationError(_("This name is taken. Choose a different name."))


def may_be_student_number(username: str) -> bool:
    return re.search("[0-9]", username) is not None


def validate_name_hides_identifiers(name: str, user: User, student_numbers: Iterable[str]) -> None:
    identifiers = {*student_numbers}
    if may_be_student_number(user.username):
        identifiers.add(user.username)
    identifiers |= {digits for text in identifiers for digits in re.findall("[0-9]+", text)}
    normalized_name = normalize_search_text(name)
    for identifier in map(normalize_search_text, identifiers):
        is_long = len(identifier) >= MIN_IDENTIFIER_LENGTH
        if identifier == normalized_name or (is_long and identifier in normalized_name):
            raise ValidationError(_("Your public name must not contain your student number."))


def set_public_name(user: User, name: str | None) -> None:
    """Set the public name of `user`. None hides the account from public pages again."""
    if name is not None:
        validate_name_available(name, user)  # before the transaction: it reads every user
    with transaction.atomic():
        if name is not None and User.objects.filter(public_name=name).exclude(pk=user.pk).exists():
            raise ValidationError(_("This name is taken. Choose a different name."))
        user.public_name = name
        user.save(update_fields=["public_name"])
