from typing import Any

from django.core.management.base import BaseCommand, CommandError

from common.db.leases import LeaseLostError
from ratings.models import Rating
from ratings.services.ratings import recompute_ratings


class Command(BaseCommand):
    help = "Recompute all ratings from the scoreboards. Safe to run while the site is running."

    def handle(self, **options: Any) -> str:
        try:
            recompute_ratings()
        except LeaseLostError as error:
            message = "Another process has taken over the recomputation and will finish it."
            raise CommandError(message) from error
        return f"Ratings are up to date. Rated users: {Rating.objects.count():,}."
