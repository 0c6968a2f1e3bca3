from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.models import User

from .services.audit import create_audit_entry


@receiver(user_logged_in)
def record_staff_login(request: HttpRequest, user: User, **kwargs: Any) -> None:
    if user.is_staff:
        create_audit_entry(request, user, f"Signed in at {request.path}")
