from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

MAX_OUT_OF_ORDER_ROWS = 200


class CreationTimeFilter(admin.DateFieldListFilter):
    """A date filter for an indexed creation time, which also sets a lower bound on the primary key.

    Primary keys grow with time, so the bound ends the scan of a newest-first list. It is the lowest
    key of the first `MAX_OUT_OF_ORDER_ROWS` rows, because clock skew can reorder them.
    """

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        filtered = super().queryset(request, queryset)
        assert filtered is not None
        if not (since := self.date_params.get(self.lookup_kwarg_since)):
            return filtered
        later_rows = queryset.model._default_manager.filter(**{self.lookup_kwarg_since: since})
        pks = later_rows.order_by(self.field_path).values_list("pk", flat=True)
        first_pks = pks[:MAX_OUT_OF_ORDER_ROWS]
        return filtered.filter(pk__gte=min(first_pks)) if first_pks else filtered.none()
