"""Editing a problem holds the write lock only for database work."""

import io
import uuid

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from markdown import Markdown
from PIL import Image

from common.markdown.rendering import render_markdown
from objective.models import Paper
from problems.models import Problem
from problems.selectors import samples
from tests.factories.bundles import build_bundle_zip
from tests.factories.sum_problem import SUM_TESTS, build_tests_zip
from tests.factories.uploads import build_upload
from tests.support.problem_editor import (
    build_editor_url,
    parse_form_data,
    save_files,
    save_problem_form,
)

NEW_PROBLEM = {"title": "New", "difficulty": "easy", "visibility": "private"}
LIMITS = {"time_limit_ms": 1000, "memory_limit_mb": 256, "comparison": "tokens"}


@pytest.fixture
def client(make_client, setter, problem):
    return make_client(setter)


@pytest.fixture
def statement():
    """Unique, so that no earlier test has cached its HTML."""
    return f"A **new**\r\nstatement, {uuid.uuid4()}."


@pytest.fixture(autouse=True)
def check_slow_calls(client, monkeypatch):
    """Fails if a slow function runs inside a transaction, or if none runs at all."""
    calls, outer_depth = set(), len(connection.atomic_blocks)

    def record_calls(target, name):
        original = getattr(target, name)

        def call_original(*args, **kwargs):
            calls.add((name, len(connection.atomic_blocks) > outer_depth))
            return original(*args, **kwargs)

        monkeypatch.setattr(target, name, call_original)

    record_calls(Markdown, "convert")
    record_calls(Image, "open")
    record_calls(samples, "compute_test_digest")
    record_calls(default_storage, "open")
    record_calls(default_storage, "save")
    # The renderer's own cache is shared between threads, so nothing may depend on it.
    for module in ("common.markdown.cache", "problems.models.problem"):
        monkeypatch.setattr(f"{module}.render_markdown", render_markdown.__wrapped__)
    yield
    assert calls
    assert [name for name, is_in_transaction in calls if is_in_transaction] == []


def test_put_renders_before_transaction(client, problem, statement):
    for body in ({"description": statement}, {"title": "Renamed"}):
        client.put(f"/api/v1/problems/{problem.uuid}", body, "application/json")
    problem.refresh_from_db()
    assert (problem.title, "<strong>new" in problem.statement_html) == ("Renamed", True)


def test_import_bundle_renders_before_transaction(client, statement):
    file = build_upload(build_bundle_zip(files={"statement.md": statement}))
    assert client.post("/api/v1/problems/import-bundle", {"file": file}).status_code == 200


def test_admin_reads_samples_before_transaction(client, problem, statement):
    save_problem_form(client, problem, statement=statement, samples="2-3")
    assert (problem.version.number, problem.version.sample_numbers) == (2, [2, 3])


@pytest.mark.parametrize(("sample_text", "expected_numbers"), [("1", [1]), ("2", [2])])
def test_admin_stages_upload_before_transaction(client, problem, sample_text, expected_numbers):
    save_problem_form(
        client, problem, test_zip=build_upload(build_tests_zip(SUM_TESTS[:2])), samples=sample_text
    )
    assert (problem.version.number, problem.version.sample_numbers) == (2, expected_numbers)


@pytest.mark.parametrize("skeleton", ["types/standard", "bundles/code"])
def test_admin_stores_skeleton_and_image_outside_transaction(client, statement, skeleton):
    image = io.BytesIO()
    Image.new("RGB", (2, 2)).save(image, "png")
    fields = {
        "statement": f"{statement} ![](new-image-1)",
        "new-image-1": build_upload(image.getvalue(), "image.png"),
        "skeleton": skeleton,
    }
    client.post("/admin/problems/problem/add/", NEW_PROBLEM | LIMITS | fields)
    problem = Problem.objects.get(title="New")
    assert problem.version.number == 1
    assert problem.statement_images.get().get_absolute_url() in problem.statement_html


def test_paper_admin_renders_before_transaction(client, setter, statement):
    paper = Paper.objects.create(title="Quiz", owner=setter, kind="paper")
    url = f"/admin/objective/paper/{paper.pk}/change/"
    client.post(url, parse_form_data(client.get(url)) | {"statement": statement})
    assert "<strong>new" in Paper.objects.get(pk=paper.pk).statement_html


def test_file_editor_reads_samples_before_transaction(client, problem):
    save_files(client, problem, {"01.out": "4\n"})
    assert problem.version.samples[0] | {"digest": ""} == {
        "number": 1,
        "digest": "",
        "input": "1 2\n",
        "answer": "4\n",
    }


def test_restore_renders_before_transaction(client, problem, statement):
    save_problem_form(client, problem, statement=statement)
    save_problem_form(client, problem, statement="Replaced.")
    client.post(build_editor_url(problem, "versions/2/restore"))
    assert "<strong>new" in Problem.objects.get(pk=problem.pk).statement_html
