"""Base classes for the admin: changelists that stay fast on large tables, and object tabs."""

from .filters import CreationTimeFilter
from .model_admins import DeferredJoinAdmin, KeysetPaginationAdmin

__all__ = ["CreationTimeFilter", "DeferredJoinAdmin", "KeysetPaginationAdmin"]
