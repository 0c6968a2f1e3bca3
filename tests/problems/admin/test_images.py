import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from problems.models import Problem
from tests.factories.statement_images import build_image
from tests.support.problem_editor import (
    ADD_PROBLEM_URL,
    NEW_PROBLEM_FIELDS,
    build_editor_url,
    save_problem_form,
)

FIELDS = NEW_PROBLEM_FIELDS | {"statement": "See ![it](new-image-7).", "skeleton": "types/standard"}


def upload_image(client, problem, content):
    data = {"file": SimpleUploadedFile("a.png", content)}
    return client.post(build_editor_url(problem, "picture"), data).json()["url"]


def test_image_has_visibility_of_its_problem(owner_client, make_client, student, make_problem):
    problem = make_problem(visibility="private")
    url = upload_image(owner_client, problem, build_image())
    assert make_client(student).get(url).status_code == 404
    save_problem_form(owner_client, problem, visibility="public")
    assert make_client(student).get(url).status_code == 200


def test_upload_downscales_large_image(owner_client, problem):
    url = upload_image(owner_client, problem, build_image(width=3200))
    assert Image.open(io.BytesIO(owner_client.get(url).getvalue())).width == 1600


@pytest.mark.parametrize(
    ("content", "expected_error"), [(None, "add it again"), (b"junk", "not a readable")]
)
def test_add_rejects_missing_or_corrupt_pending_image(owner_client, content, expected_error):
    files = {"new-image-7": SimpleUploadedFile("a.png", content)} if content else {}
    assert expected_error in owner_client.post(ADD_PROBLEM_URL, FIELDS | files).text
    assert not Problem.objects.exists()


def test_add_saves_pending_image(owner_client, worker_languages):
    files = {"new-image-7": SimpleUploadedFile("a.png", build_image())}
    owner_client.post(ADD_PROBLEM_URL, FIELDS | files)
    problem = Problem.objects.get()
    expected = f"See ![it]({problem.statement_images.get().get_absolute_url()})."
    assert problem.statement == problem.version.field_snapshot["statement"] == expected
