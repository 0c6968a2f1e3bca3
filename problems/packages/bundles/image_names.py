"""Resolves the container image names in a bundle's manifest."""

from collections.abc import Collection

STOCK_EVALUATOR_IMAGE = "noj-evaluator-python"
STOCK_SOLUTION_IMAGE = "noj-solution-python"
STOCK_AI_IMAGE = "noj-solution-ai"


def strip_image_version(image: str) -> str:
    """Remove the tag and the digest: `host:5000/name:tag` becomes `host:5000/name`."""
    registry, slash, name = image.partition("@")[0].rpartition("/")
    return registry + slash + name.partition(":")[0]


def get_stock_image_name(image: str) -> str | None:
    """Return the stock image with the same name as `image`, ignoring its registry and tag."""
    name = strip_image_version(image).rpartition("/")[2]
    return name if name in (STOCK_EVALUATOR_IMAGE, STOCK_SOLUTION_IMAGE, STOCK_AI_IMAGE) else None


def choose_image(requested_image: str, available_images: Collection[str]) -> str | None:
    """Return `requested_image` if it is available, or else the available stock equivalent."""
    candidates = (requested_image.removesuffix(":latest"), get_stock_image_name(requested_image))
    return next((name for name in candidates if name in available_images), None)
