"""Small files that would expand in memory are rejected before they are built."""

import io
import json

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rest_framework.parsers import JSONParser
from rest_framework.schemas.generators import EndpointEnumerator

from bench import parser_inputs as inputs
from common.bounded_json import JsonTooLargeError, load_json
from problems.packages import PackageError, limits
from problems.packages.bundles.artifact import validate_artifact
from problems.packages.bundles.reader import read_bundle
from problems.packages.reader import read_packages
from problems.services.image_encoding import reencode_image

JSON_TEXT = st.text('",[]{}\\:a')
JSON_VALUES = st.recursive(
    st.none() | st.integers() | JSON_TEXT,
    lambda children: st.lists(children) | st.dictionaries(JSON_TEXT, children),
)


def count_values(value):
    if not isinstance(value, list | dict):
        return 1
    children = value.values() if isinstance(value, dict) else value
    return 1 + max(1, sum(map(count_values, children)))


@given(JSON_VALUES, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_load_json_accepts_exactly_max_values(value, encoding):
    document = json.dumps(value).encode(encoding)
    assert load_json(document, count_values(value)) == value
    with pytest.raises(JsonTooLargeError):
        load_json(document, count_values(value) - 1)


def test_read_bundle_rejects_json_with_too_many_values():
    content = inputs.build_paper(inputs.build_json_array("{}"))
    with pytest.raises(
        PackageError, match=r"questions\.json: The file contains more than 300,000 values"
    ):
        read_bundle(io.BytesIO(content), io.BytesIO())


def test_read_bundle_accepts_largest_valid_paper():
    bundle = read_bundle(io.BytesIO(inputs.build_largest_valid_paper()), io.BytesIO())
    assert len(bundle.questions) == 2000


@pytest.mark.parametrize("charset", ["utf-8", "utf-7"])
def test_api_rejects_json_with_too_many_values(db, client, charset):
    body = inputs.build_json_array("{}", 500_000)
    content_type = f"application/json; charset={charset}"
    response = client.generic("POST", "/api/v1/auth/login", body, content_type)
    assert response.json()["error"] == "The request has more than 60,000 JSON values."


def test_validate_artifact_counts_zip_entries_before_parsing_them():
    # Parsing would fail on the last entry, with another message.
    content = inputs.build_zip_directory(60_000)
    damaged = b"XXXX".join(content.rsplit(b"PK\1\2", 1))
    with pytest.raises(PackageError, match="more than 50,000 files"):
        validate_artifact(io.BytesIO(damaged), max_size_mb=10)


def test_validate_artifact_rejects_too_many_implied_directories():
    content = inputs.build_zip({f"{index}/{'a/' * 240}x": "" for index in range(50)})
    with pytest.raises(PackageError, match="more than 10,000 directories"):
        validate_artifact(io.BytesIO(content), max_size_mb=10)


def test_read_packages_counts_xml_attributes(tmp_path):
    attributes = " ".join(f'a{index}=""' for index in range(1000))
    content = inputs.build_fps(f"<a {attributes}/>" * 500)
    with pytest.raises(PackageError, match="500,000 elements and attributes"):
        read_packages(io.BytesIO(content), tmp_path)


def test_read_packages_limits_statements_of_all_problems_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_STATEMENT_CHARS", 2500)
    content = inputs.build_fps(f"<description>{'a' * 1000}</description>", 3)
    with pytest.raises(PackageError, match="statements have more than 2,500 characters"):
        read_packages(io.BytesIO(content), tmp_path)


def test_reencode_image_rejects_webp_over_its_pixel_limit():
    content = inputs.build_image("WEBP", "RGB", 3700, lossless=True, method=0)
    with pytest.raises(ValidationError, match="13 megapixels"):
        reencode_image(io.BytesIO(content), len(content))


def test_reencode_image_keeps_orientation_and_transparency_when_reducing():
    original, exif, upload = Image.new("P", (4801, 601)), Image.Exif(), io.BytesIO()
    original.putpalette([0, 0, 0, 255, 0, 0])
    original.paste(1, (0, 0, 2400, 601))
    exif[0x0112] = 6  # the left edge is the top
    original.save(upload, "PNG", transparency=0, exif=exif)
    with Image.open(io.BytesIO(reencode_image(upload, upload.tell())[0])) as result:
        assert result.size == (201, 1600)
        assert result.crop((0, 0, 201, 790)).getcolors() == [(201 * 790, (255, 0, 0, 255))]
        assert result.getpixel((100, 1500))[3] == 0


def test_api_views_use_only_the_bounded_json_parser():
    views = [callback.cls for *_, callback in EndpointEnumerator().get_api_endpoints()]
    assert len(views) > 10
    assert [view for view in views if JSONParser in view.parser_classes] == []
