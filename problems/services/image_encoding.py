"""Re-encodes an uploaded image, so that only its pixels are ever served."""

import io
import math
import threading
from typing import IO

from django.core.exceptions import ValidationError
from PIL import Image, ImageOps

from common.i18n import gettext as _

IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
MAX_IMAGE_MB = 10
MAX_MEGAPIXELS = 50
MAX_WEBP_MEGAPIXELS = 13  # the WebP decoder uses 16 bytes per pixel, and the others 4
MAX_SIDE_PX = 1600
STRIP_ROWS = 64  # rows of the reduced image that are computed at once

_decoder_lock = threading.Lock()  # decoding one image can take 200 MB


def reencode_image(file: IO[bytes], size: int) -> tuple[bytes, str]:
    """Return the new content and its format, `png` or `jpeg`. `size` is that of `file` in bytes."""
    if size > MAX_IMAGE_MB * 2**20:
        raise ValidationError(_("An image can be at most %(limit)s MB.", limit=MAX_IMAGE_MB))
    max_megapixels = MAX_MEGAPIXELS
    try:
        with _decoder_lock, Image.open(file, formats=IMAGE_FORMATS) as image:
            if image.format == "WEBP":
                max_megapixels = MAX_WEBP_MEGAPIXELS
            if image.width * image.height > max_megapixels * 10**6:
                raise Image.DecompressionBombError
            is_photo = image.format in ("JPEG", "MPO")
            image.draft(None, (MAX_SIDE_PX, MAX_SIDE_PX))
            scaled_image = downscale_image(image, "RGB" if is_photo else "RGBA", MAX_SIDE_PX)
    except Image.DecompressionBombError as error:
        message = _("An image can have at most %(limit)s megapixels.", limit=max_megapixels)
        raise ValidationError(message) from error
    except Exception as error:  # Pillow raises many exception types for corrupt data
        message = _("This is not a readable PNG, JPEG, GIF or WebP image.")
        raise ValidationError(message) from error
    image_format, output = "jpeg" if is_photo else "png", io.BytesIO()
    scaled_image.save(output, image_format, quality=88)
    return output.getvalue(), image_format


def downscale_image(image: Image.Image, mode: str, max_side_px: int) -> Image.Image:
    """Return an upright copy of `image` in `mode`, without metadata.

    It is reduced in strips, to avoid a second full-size copy of the pixels.
    """
    image.load()
    factor = max(1, max(image.size) // max_side_px)
    reduced = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for row in range(0, reduced.height, STRIP_ROWS):
        bottom = min(image.height, (row + STRIP_ROWS) * factor)
        strip = image.crop((0, row * factor, image.width, bottom))
        reduced.paste(strip.convert(mode).reduce(factor), (0, row))
    reduced.info = dict(image.info)  # has the EXIF orientation
    reduced.thumbnail((max_side_px, max_side_px))
    ImageOps.exif_transpose(reduced, in_place=True)
    reduced.info.clear()
    return reduced
