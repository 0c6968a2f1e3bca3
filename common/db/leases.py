"""Leases on database rows, with fencing tokens.

Acquiring a lease increments the row's token. Every later write is conditional on that token, so a
process whose lease was taken over cannot change the row. Expiry uses the database's clock, because
the clocks of hosts differ.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Model, QuerySet
from django.db.models.functions import Now


class LeaseLostError(Exception):
    """Another process has acquired the lease."""


@dataclass(frozen=True)
class Lease:
    """Each method also writes `fields`. Once the lease is lost, it only returns False."""

    row: QuerySet[Any]  # empty once the lease is lost or ended
    expiry_field: str
    duration: timedelta

    def update(self, /, **fields: Any) -> bool:
        return bool(self.row.update(**fields))

    def renew(self, /, **fields: Any) -> bool:
        return self.update(**{self.expiry_field: Now() + self.duration}, **fields)

    def release(self, /, delay: timedelta = timedelta(), **fields: Any) -> bool:
        """Let any process acquire the row after `delay`."""
        return self.update(**{self.expiry_field: Now() + delay}, **fields)

    def end(self, /, **fields: Any) -> bool:
        """Set the expiry to NULL, so that only `acquire(force=True)` can lease the row again."""
        return self.update(**{self.expiry_field: None}, **fields)


@dataclass(frozen=True)
class LeaseManager[Row: Model]:
    """Leases the rows of `model`. Idempotent work needs no fencing, so no `token_field`."""

    model: type[Row]
    expiry_field: str
    duration: timedelta
    token_field: str | None = "attempt"

    def filter_expired(self) -> QuerySet[Row]:
        return self.model._default_manager.filter(**{f"{self.expiry_field}__lte": Now()})

    def filter_active(self) -> QuerySet[Row]:
        return self.model._default_manager.filter(**{f"{self.expiry_field}__gt": Now()})

    def acquire(
        self, pk: int, token: int = 0, *, force: bool = False, **fields: Any
    ) -> Lease | None:
        """Lease the row if it still has `token` and has expired. The lease has `token + 1`.

        With `force`, the expiry is ignored. Return None if another process was first.
        """
        rows = self.model._default_manager.all() if force else self.filter_expired()
        fields |= {self.expiry_field: Now() + self.duration, **self._build_token_fields(token + 1)}
        if not rows.filter(pk=pk, **self._build_token_fields(token)).update(**fields):
            return None
        return self.get_lease(pk, token + 1)

    def get_lease(self, pk: int, token: int = 0) -> Lease:
        """Return a lease that was acquired earlier, without a query."""
        conditions = {f"{self.expiry_field}__isnull": False, **self._build_token_fields(token)}
        row = self.model._default_manager.filter(pk=pk, **conditions)
        return Lease(row, self.expiry_field, self.duration)

    def _build_token_fields(self, token: int) -> dict[str, int]:
        return {self.token_field: token} if self.token_field else {}
