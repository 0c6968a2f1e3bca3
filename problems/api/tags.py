from typing import Any

from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.envelope import build_data_response, build_envelope_serializer
from common.api.errors import ConflictError
from problems.models import Tag
from problems.packages.bundles.manifest import MAX_MANIFEST_NUMBER
from problems.services.tags import delete_tag, merge_tags

from .serializers import TagSerializer


class TagDetailSerializer(TagSerializer):
    problem_count = serializers.IntegerField(read_only=True, help_text="Public problems only.")

    class Meta(TagSerializer.Meta):
        fields = (*TagSerializer.Meta.fields, "problem_count", "created_at", "updated_at")
        extra_kwargs: dict[str, Any] = {"name": {"validators": []}}  # a duplicate is 409, not 400


class TagMergeSerializer(serializers.Serializer[Any]):
    target_id = serializers.IntegerField(min_value=1, max_value=MAX_MANIFEST_NUMBER)


class CanManageTagsOrReadOnly(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.method in SAFE_METHODS or request.user.has_perm("problems.change_tag")


def _save_tag(serializer: TagDetailSerializer) -> Any:
    """Validate and save the tag, and return its serialized form."""
    serializer.is_valid(raise_exception=True)
    try:
        with transaction.atomic():
            tag = serializer.save()
            tag.clean()
    except IntegrityError as error:
        raise ConflictError(_("A tag with this name already exists.")) from error
    return TagDetailSerializer(Tag.objects.get(pk=tag.pk)).data


class BaseTagView(APIView):
    permission_classes = (CanManageTagsOrReadOnly,)


class TagListView(BaseTagView):
    @extend_schema(responses=build_envelope_serializer(TagDetailSerializer, many=True))
    def get(self, request: Request) -> Response:
        return build_data_response(TagDetailSerializer(Tag.objects.all(), many=True).data)

    @extend_schema(
        request=TagDetailSerializer, responses={201: build_envelope_serializer(TagDetailSerializer)}
    )
    def post(self, request: Request) -> Response:
        return build_data_response(_save_tag(TagDetailSerializer(data=request.data)), status=201)


class TagDetailView(BaseTagView):
    @extend_schema(
        request=TagDetailSerializer, responses=build_envelope_serializer(TagDetailSerializer)
    )
    def put(self, request: Request, id: int) -> Response:
        tag = get_object_or_404(Tag, pk=id)
        serializer = TagDetailSerializer(tag, data=request.data, partial=True)
        return build_data_response(_save_tag(serializer))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        delete_tag(get_object_or_404(Tag, pk=id))
        return Response(status=204)


class TagMergeView(BaseTagView):
    @extend_schema(request=TagMergeSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Move this tag's problems to the target tag, and delete this tag."""
        serializer = TagMergeSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        target = get_object_or_404(Tag, pk=serializer.validated_data["target_id"])
        merge_tags(get_object_or_404(Tag, pk=id), target)
        return Response(status=204)
