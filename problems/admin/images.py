"""Image uploads for statements.

A saved problem's images are uploaded at once. Those of a new problem are pending: the statement
has a placeholder URL for each, and the add form posts the file in a field of that name.
"""

import re
from contextlib import ExitStack
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.datastructures import MultiValueDict
from django.views.decorators.http import require_POST

from common.i18n import gettext as _
from problems.models import Problem, StatementImage
from problems.services.images import create_image, replace_image_url, save_images, stage_image

MAX_PENDING_IMAGES = 20
PLACEHOLDER_LINK = re.compile(r"\]\((new-image-\d+)\)")
PendingImages = dict[str, StatementImage | ValidationError]  # by placeholder


@require_POST
def upload_image(request: HttpRequest, problem: Problem) -> HttpResponse:
    if "file" not in request.FILES:
        return JsonResponse({"error": _("Select an image.")}, status=400)
    try:
        image = create_image(problem, request.FILES.getlist("file")[0])
    except ValidationError as error:
        return JsonResponse({"error": error.messages[0]}, status=400)
    return JsonResponse({"url": image.get_absolute_url()}, status=201)


def stage_pending_images(
    statement: str, files: "MultiValueDict[str, UploadedFile[bytes]]", stack: ExitStack
) -> PendingImages:
    """Encode and store the images that `statement` refers to. `stack` deletes the unsaved ones."""
    images: PendingImages = {}
    placeholders = set(PLACEHOLDER_LINK.findall(statement)) & files.keys()
    for placeholder in sorted(placeholders)[:MAX_PENDING_IMAGES]:
        file = files.getlist(placeholder)[-1]
        try:
            images[placeholder] = stack.enter_context(stage_image(file, file.size or 0))
        except ValidationError as error:
            images[placeholder] = error
    return images


def insert_image_urls(statement: str, images: PendingImages) -> str:
    for placeholder, image in images.items():
        if isinstance(image, StatementImage):
            statement = replace_image_url(statement, placeholder, image)
    return statement


class PendingImagesForm(forms.ModelForm[Any]):
    pending_images: PendingImages = {}  # the admin sets it on each request's subclass

    def clean_statement(self) -> str:
        statement: str = self.cleaned_data["statement"]
        placeholders = set(PLACEHOLDER_LINK.findall(statement))
        if len(placeholders) > MAX_PENDING_IMAGES:
            message = _(
                "Save the problem before adding more than %(limit)s images.",
                limit=MAX_PENDING_IMAGES,
            )
            raise ValidationError(message)
        for placeholder in sorted(placeholders):
            if (image := self.pending_images.get(placeholder)) is None:
                message = _(
                    "The image %(name)s was not saved. Remove it from the text, and add it again.",
                    name=placeholder,
                )
                raise ValidationError(message)
            if isinstance(image, ValidationError):
                raise ValidationError(f"{placeholder}: {image.message}")
        return insert_image_urls(statement, self.pending_images)

    def save_images(self) -> None:
        """Call this after `instance` is saved."""
        values = self.pending_images.values()
        save_images(self.instance, [value for value in values if isinstance(value, StatementImage)])
