from argparse import ArgumentParser
from typing import Any

from allauth.mfa.models import Authenticator
from django.core.management.base import BaseCommand, CommandError


class Command(BaseCommand):
    help = "Disable two-factor authentication for a user who lost their device and recovery codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> str:
        deleted_count, _counts = Authenticator.objects.filter(user__username=username).delete()
        if not deleted_count:
            raise CommandError(f"No user named {username} has two-factor authentication enabled.")
        return f"{username} can now sign in with only a password."
