"""The role groups, which give access to the admin."""

from collections.abc import Iterable

from django.contrib.auth.models import Group, Permission
from django.db.models import Q

from accounts.models import User

SETTERS_GROUP, TEACHERS_GROUP = "Setters", "Teachers"
ROLE_GROUPS = (SETTERS_GROUP, TEACHERS_GROUP)
# The role groups grant access to admin pages. Each model's queryset decides which rows a user sees.
ROLE_PERMISSIONS = (
    Q(content_type__app_label="problems", content_type__model__in=["problem", "evaluationsettings"])
    | Q(content_type__app_label="problems", codename="view_tag")
    | Q(content_type__app_label="judging", codename__in=["view_submission", "view_rejudge"])
    | Q(content_type__app_label__in=["objective", "courses", "contests", "grading"])
)


def create_role_groups() -> None:
    for name in ROLE_GROUPS:
        group, _is_created = Group.objects.get_or_create(name=name)
        group.permissions.add(*Permission.objects.filter(ROLE_PERMISSIONS))


def sync_staff_flags(users: Iterable[User]) -> None:
    """Set `is_staff` from each user's permissions, so that an admin need only change groups."""
    for user in users:
        has_permissions = (
            user.groups.filter(permissions__isnull=False).exists() or user.user_permissions.exists()
        )
        user.is_staff = user.is_superuser or has_permissions
        user.save(update_fields=["is_staff"])
