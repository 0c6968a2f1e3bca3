"""The `{"data": ...}` envelope of successful responses."""

from functools import cache
from typing import Any

from drf_spectacular.utils import extend_schema_serializer, inline_serializer
from rest_framework import serializers
from rest_framework.response import Response


def build_data_response(data: Any, status: int = 200, **extra_fields: Any) -> Response:
    return Response({"data": data, **extra_fields}, status=status)


@cache
def build_envelope_serializer(
    serializer: type[Any], *, many: bool = False, warnings: bool = False
) -> Any:
    """Describe the result of `build_data_response` for the OpenAPI schema."""
    fields = {"data": serializer(many=many)}
    if warnings:
        fields["warnings"] = serializers.ListField(child=serializers.CharField())
    name = serializer.__name__.removesuffix("Serializer") + "List" * many + "Warned" * warnings
    return extend_schema_serializer(many=False)(type(inline_serializer(f"{name}Answer", fields)))
