from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator


def build_range_validators(minimum: int, maximum: int) -> list[Any]:
    """Return validators that accept values from `minimum` to `maximum`, inclusive."""
    return [MinValueValidator(minimum), MaxValueValidator(maximum)]
