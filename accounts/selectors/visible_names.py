"""Which name a viewer sees for a user.

A private username is visible to its owner, their teachers and assistants, and admins. Everyone
else sees the public name or "Anonymous". Staff also see the ID of an anonymous user, since a
setter or a juror must tell users apart.
"""

import re
from collections.abc import Iterable, Mapping

from django.db.models import Case, CharField, Expression, F, Q, Value, When
from django.db.models.functions import Cast, Coalesce, Concat
from django.utils.translation import gettext as _

from accounts.extensions import get_enrollment_provider
from accounts.models import User, Viewer

USERNAME_PATTERN = re.compile(r"[\w.@+-]*[\w@+-]")  # without the period that ends a sentence


def _build_identifiable_filter(viewer: Viewer, prefix: str = "") -> Q:
    """Match the viewer and their students. `prefix` is the lookup path to the user."""
    lookup = f"{prefix}pk"
    return Q((lookup, viewer.pk)) | get_enrollment_provider().build_student_filter(viewer, lookup)


def build_name_expression(viewer: Viewer, user_field: str = "") -> Expression | F:
    """`get_visible_name` in SQL, for the user in `user_field`, or for a row of User itself."""
    prefix = f"{user_field}__" if user_field else ""
    if viewer.is_superuser:
        return F(f"{prefix}username")
    anonymous_name: Expression = Value(_("Anonymous"))
    if viewer.is_staff:
        anonymous_name = Concat(anonymous_name, Value(" #"), Cast(f"{prefix}pk", CharField()))
    public_name = Coalesce(f"{prefix}public_name", anonymous_name, output_field=CharField())
    if not viewer.is_authenticated:
        return public_name
    is_identifiable = When(_build_identifiable_filter(viewer, prefix), then=f"{prefix}username")
    return Case(is_identifiable, default=public_name, output_field=CharField())


def get_name_replacements(viewer: Viewer, usernames: Iterable[str]) -> dict[str, str]:
    """Map each of `usernames` that is private to the name that `viewer` may see."""
    if viewer.is_superuser:
        return {}
    users = User.objects.filter(username__in=set(usernames), has_private_username=True)
    return dict(users.values_list("username", build_name_expression(viewer)))


def replace_usernames(text: str, names: Mapping[str, str]) -> str:
    """Replace the usernames in a stored log message. `names` is from `get_name_replacements`."""
    return USERNAME_PATTERN.sub(lambda match: names.get(match[0], match[0]), text)


def _can_identify(viewer: Viewer, user: User) -> bool:
    if viewer.is_superuser or viewer.pk == user.pk:
        return True
    if not viewer.is_authenticated:
        return False
    cache = viewer.__dict__  # lasts for one request
    if "identifiable_user_ids" not in cache:
        users = User.objects.filter(_build_identifiable_filter(viewer))
        cache["identifiable_user_ids"] = set(users.values_list("pk", flat=True))
    return user.pk in cache["identifiable_user_ids"]


def get_visible_name(user: User, viewer: Viewer) -> str:
    if not user.has_private_username or _can_identify(viewer, user):
        return user.username
    return user.public_name or _("Anonymous") + (f" #{user.pk}" if viewer.is_staff else "")


def get_community_name(user: User, viewer: Viewer) -> str:
    """Like `get_visible_name`, for public pages. It queries only for a staff viewer."""
    if viewer.is_staff:
        return get_visible_name(user, viewer)
    return user.public_name or _("Anonymous")
