"""Filters for problem visibility, edit permission, lookup by ID and search."""

import re
import uuid
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import Q

from accounts.models import Viewer
from common.db.search import MAX_QUERY_CHARS, build_search_filter, normalize_search_text
from problems.extensions import get_problem_access_policy

if TYPE_CHECKING:
    from .problem import Problem  # noqa: F401 - used in a string annotation below

DISPLAY_ID = re.compile(r"([UP])([0-9]{1,9})", re.IGNORECASE)
PUBLIC_FILTER = Q(visibility="public")
# The `type` of a problem whose rows are still being deleted. Such a problem is private, has no
# co-editors and frees its display ID, so only a superuser's queries must exclude it.
DELETED_TYPE = "X"


class ProblemQuerySet(models.QuerySet["Problem"]):
    def exclude_deleted(self) -> Self:
        return self.exclude(type=DELETED_TYPE)

    def editable_by(self, user: Viewer) -> Self:
        """Keep the problems that `user` may edit.

        A problem's editors can also read its hidden tests and the code of all submissions.
        """
        if user.is_superuser:
            return self.exclude_deleted()
        if not user.is_authenticated:
            return self.none()
        owned = self.filter(owner=user, type=self.model.Type.USER)
        if not user.is_staff:  # a student, or a former setter
            return owned.filter(visibility=self.model.Visibility.PRIVATE)
        editor_rows = self.model.editors.through.objects.filter(user=user)
        return owned | self.filter(pk__in=editor_rows.values("problem"))

    def visible_to(self, user: Viewer) -> Self:
        if user.is_superuser:
            return self.exclude_deleted()
        return self.filter(get_problem_access_policy().build_visible_filter(user, PUBLIC_FILTER))

    def listed_for(self, user: Viewer) -> Self:
        """Like `visible_to`, without the problems that only a running activity makes visible."""
        if user.is_superuser:
            return self.exclude_deleted()
        listed_filter = get_problem_access_policy().build_listed_filter(user, PUBLIC_FILTER)
        return self.filter(listed_filter) | self.editable_by(user)

    def filter_by_reference(self, reference: str) -> Self:
        """`reference` is a UUID, or a display ID such as `P1001` or `u7`."""
        condition = _build_reference_filter(reference)
        return self.filter(condition) if condition else self.none()

    def search(self, query: str) -> Self:
        """Match `query` against words of the title, the number, the display ID and the UUID."""
        condition = build_search_filter(query)
        normalized_query = normalize_search_text(query[:MAX_QUERY_CHARS]).strip()
        if re.fullmatch("[0-9]{1,9}", normalized_query):
            condition |= Q(number=int(normalized_query))
        return self.filter(condition | _build_reference_filter(normalized_query))


def _build_reference_filter(reference: str) -> Q:
    """Return an empty Q if `reference` is neither a display ID nor a UUID."""
    if match := DISPLAY_ID.fullmatch(normalize_search_text(reference)):
        return Q(type=match[1].upper(), number=int(match[2]))
    with suppress(ValueError):
        return Q(uuid=uuid.UUID(reference)) & ~Q(type=DELETED_TYPE)
    return Q()
