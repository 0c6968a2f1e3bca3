"""Deletes a user and all their work, in short transactions."""

from django.db import transaction

from accounts.models import User
from accounts.signals import user_deletion_started
from common.db.batching import batch_job
from common.db.deletion import delete_with_dependents


@transaction.atomic
def delete_user(user: User) -> None:
    """Deactivate `user` at once, and start a batch job that deletes their rows."""
    User.objects.filter(pk=user.pk).update(is_active=False)
    user_deletion_started.send(User, instance=user)
    delete_user_rows.start(user_id=user.pk)


@batch_job("accounts.delete_user_rows")
def delete_user_rows(user_id: int) -> None:
    delete_with_dependents(User.objects.filter(pk=user_id, is_active=False))
