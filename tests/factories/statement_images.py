import io

from PIL import Image

EXIF_ORIENTATION = 0x0112
EXIF_DESCRIPTION = 0x010E


def build_image(image_format="PNG", width=40):
    """Return an encoded image. A JPEG has EXIF data, with a rotation of 90 degrees."""
    output, exif = io.BytesIO(), Image.Exif()
    if image_format == "JPEG":
        exif.update({EXIF_ORIENTATION: 6, EXIF_DESCRIPTION: "rotated"})
    Image.new("RGB", (width, 10)).save(output, image_format, exif=exif)
    return output.getvalue()
