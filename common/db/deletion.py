"""Deletes any number of rows in short transactions. Call these functions from a `batch_job`."""

from graphlib import TopologicalSorter
from typing import Any

from django.db import models
from django.db.models import QuerySet

from common.db.batching import run_in_batches

LARGE_FIELD_TYPES = (models.TextField, models.JSONField, models.BinaryField)


def delete_with_dependents(queryset: QuerySet[Any]) -> None:
    """Delete the rows that refer to `queryset` with CASCADE, and then its own rows.

    Each dependent row is deleted together with its own cascade, so none is ever seen incomplete.
    If one such cascade can be large, call this function on those dependents first.
    """
    for field in _list_cascading_fields(queryset.model):
        delete_rows(field.model._base_manager.filter(**{f"{field.name}__in": queryset}))
    delete_rows(queryset)


def delete_rows(queryset: QuerySet[Any]) -> None:
    """Delete the rows of `queryset` newest first, so that a reply precedes its parent post."""
    fields = queryset.model._meta.concrete_fields
    large_field_names = [field.name for field in fields if isinstance(field, LARGE_FIELD_TYPES)]
    rows = queryset.model._base_manager.defer(*large_field_names)
    run_in_batches(
        queryset.order_by("-pk").values_list("pk", flat=True),
        lambda primary_keys: rows.filter(pk__in=primary_keys).delete(),
    )


def _list_cascading_fields(model: type[models.Model]) -> list[Any]:
    """Return the CASCADE foreign keys to `model`, with referring models before their targets."""
    fields = _get_referring_fields(model, models.CASCADE)
    dependents = {
        field.model: {
            other.model
            for other in _get_referring_fields(field.model, models.CASCADE, models.RESTRICT)
        }
        - {field.model}
        for field in fields
    }
    order = list(TopologicalSorter(dependents).static_order())
    return sorted(fields, key=lambda field: order.index(field.model))


def _get_referring_fields(model: type[models.Model], *on_delete: object) -> list[Any]:
    return [
        relation.field
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete in on_delete
    ]
