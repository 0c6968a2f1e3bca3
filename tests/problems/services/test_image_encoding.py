import io
import random

import pytest
from django.core.exceptions import ValidationError
from PIL import Image

from problems.services.image_encoding import IMAGE_FORMATS, reencode_image
from tests.factories.statement_images import build_image


@pytest.mark.parametrize("image_format", IMAGE_FORMATS)
@pytest.mark.filterwarnings("ignore")
def test_reencode_image_returns_valid_image_or_rejects_corrupt_data(image_format):
    rng, rejected_count = random.Random(image_format), 0
    for _ in range(100):
        data = bytearray(build_image(image_format))
        for _ in range(3):
            data[rng.randrange(min(len(data), 90))] = rng.randrange(64)
        try:
            content, _format = reencode_image(io.BytesIO(data), len(data))
        except ValidationError:
            rejected_count += 1
        else:
            Image.open(io.BytesIO(content)).load()
    assert rejected_count
