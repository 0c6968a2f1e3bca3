from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from problems.packages.bundles.manifest import MAX_MANIFEST_NUMBER


class NumberCounter(models.Model):
    """The highest number that a problem of `type` has ever had. Write it in a transaction."""

    type = models.CharField(max_length=1, primary_key=True)
    last_number = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.type}{self.last_number}"

    @classmethod
    def get_next_number(cls, problem_type: str, *, highest_stored: int) -> int:
        """`highest_stored` covers problems that were inserted without `Problem.save`."""
        counters = cls.objects.filter(type=problem_type).values_list("last_number", flat=True)
        number = max(counters.first() or 0, highest_stored) + 1
        if number > MAX_MANIFEST_NUMBER:
            message = _("Automatic numbers end at %(last_id)s. An admin must enter a number.")
            raise ValidationError(message % {"last_id": f"{problem_type}{MAX_MANIFEST_NUMBER}"})
        return number

    @classmethod
    def record_number(cls, problem_type: str, number: int) -> None:
        if not cls.objects.filter(type=problem_type, last_number__gte=number).exists():
            cls(type=problem_type, last_number=number).save()
