"""Stores the images of statements and questions."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile, File
from django.db import transaction

from common.i18n import gettext as _
from problems.models import Problem, StatementImage

from .image_encoding import reencode_image

MAX_IMAGE_COUNT = 2_000


def create_image(problem: Problem, file: "File[bytes]") -> StatementImage:
    check_image_count(problem.statement_images.count() + 1)
    with stage_image(file, file.size) as image:
        image.problem = problem
        image.save()
    return image


@contextmanager
def stage_image(file: IO[bytes], size: int) -> Iterator[StatementImage]:
    """Yield an unsaved StatementImage. Its file is deleted on exit unless the block saves it."""
    content, image_format = reencode_image(file, size)
    image = StatementImage(content_type=f"image/{image_format}")
    image.file.save(f"pictures/{image.uuid}.{image_format}", ContentFile(content), save=False)
    try:
        yield image
    finally:
        if not StatementImage.objects.filter(uuid=image.uuid).exists():
            image.file.delete(save=False)


def save_images(problem: Problem, images: Collection[StatementImage]) -> None:
    """Save `images`, which come from `stage_image`."""
    for image in images:
        image.problem = problem
    StatementImage.objects.bulk_create(images)


def delete_image_file_on_commit(image: StatementImage) -> None:
    transaction.on_commit(partial(image.file.delete, save=False))


def check_image_count(count: int) -> None:
    if count > MAX_IMAGE_COUNT:
        message = _("A problem can have at most %(limit)s images.", limit=f"{MAX_IMAGE_COUNT:,}")
        raise ValidationError(message)


def replace_image_url(statement: str, old_url: str, image: StatementImage) -> str:
    """Point the Markdown and HTML references to `old_url` at `image`."""
    for pattern in ("]({})", '<img src="{}"'):
        statement = statement.replace(
            pattern.format(old_url), pattern.format(image.get_absolute_url())
        )
    return statement


def remove_image_references(statement: str, url: str) -> str:
    escaped = re.escape(url)
    return re.sub(rf'!\[[^][\n]*+\]\({escaped}\)|<img src="{escaped}"[^<>]*+>', "", statement)
