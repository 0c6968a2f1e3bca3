"""Saves, publishes and unpublishes editorials."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from discussion.exceptions import EditConflictError
from discussion.models import Editorial
from discussion.rendering import render_text
from discussion.selectors import get_editorial
from problems.models import Problem


def save_editorial(
    problem: Problem, *, text: str, is_spoiler: bool, revision: int, publish: bool
) -> None:
    """Save the draft. A published editorial, including `is_spoiler`, changes only with `publish`.

    Raise `EditConflictError` if `revision` is not the current one.
    """
    html = render_text(text)
    if publish and not text:
        raise ValidationError(_("An empty editorial cannot be published."))
    with transaction.atomic():
        editorial = get_editorial(problem)
        if editorial.revision != revision:
            raise EditConflictError(
                _("Another editor has changed the editorial. Save again to overwrite the changes.")
            )
        editorial.draft, editorial.revision = text, revision + 1
        if publish:
            editorial.html, editorial.published_at = html, timezone.now()
        if publish or editorial.published_at is None:
            editorial.is_spoiler = is_spoiler
        editorial.has_unpublished_changes = html != editorial.html
        editorial.save()


def unpublish_editorial(problem: Problem) -> None:
    """Unpublish the editorial of `problem`, and keep its draft."""
    Editorial.objects.filter(problem=problem).update(
        published_at=None, html="", has_unpublished_changes=True
    )
