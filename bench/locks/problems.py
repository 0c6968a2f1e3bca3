"""Time the transactions of problem edits, through their routes."""

import io
import json
import zipfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import User
from bench.errors import BenchError
from problems.models import Problem, Tag

Measure = Callable[[str], AbstractContextManager[None]]
CASE_COUNT = 10_000
TAGGED_PROBLEM_COUNT = 50_000
PARAGRAPH = "Text with **emphasis**, `code` and $x_{i}^2 + \\frac{a}{b}$.\n\n"
ADMIN_FORM = {
    "title": "Large",
    "difficulty": "easy",
    "visibility": "private",
    "type": "U",
    "time_limit_ms": 1000,
    "memory_limit_mb": 256,
    "comparison": "tokens",
}


def measure_problem_editing(measure: Measure, admin: User, scale: float) -> None:
    client = Client(SERVER_NAME="localhost")
    client.force_login(admin)
    case_count = max(3, round(CASE_COUNT * scale))
    with measure(f"Import a problem with {case_count:,} tests"):
        _check_status(client.post("/api/v1/problems/import", {"file": _build_test_zip(case_count)}))
    _measure_edits(measure, client, Problem.objects.latest("pk"))
    _measure_tag_merge(measure, client, admin, round(TAGGED_PROBLEM_COUNT * scale))


def _measure_edits(measure: Measure, client: Client, problem: Problem) -> None:
    api_url, admin_url = f"/api/v1/problems/{problem.uuid}", f"/admin/problems/problem/{problem.pk}"
    form = ADMIN_FORM | {"number": problem.number, "statement": PARAGRAPH * 1500, "samples": "1-3"}
    with measure("Save a long statement and samples in the admin"):
        _check_status(client.post(f"{admin_url}/change/", form), expected_status=302)
    with measure("Save another through the API"):
        _check_status(client.put(api_url, {"description": PARAGRAPH * 1499}, "application/json"))
    change = {"name": "notes.txt", "base_digest": None, "upload": "file"}
    edit = {"changes": json.dumps([change]), "file": SimpleUploadedFile("file", b"Notes")}
    with measure("Add a file in the editor"):
        _check_status(client.post(f"{admin_url}/files/save/", edit))
    with measure("Restore a version"):
        _check_status(client.post(f"{admin_url}/versions/2/restore/"), expected_status=302)


def _measure_tag_merge(measure: Measure, client: Client, owner: User, problem_count: int) -> None:
    problems = Problem.objects.bulk_create(
        Problem(title="Tagged", owner=owner, type="P", number=10**6 + index, visibility="public")
        for index in range(problem_count)
    )
    source, target = (Tag.objects.create(name=name) for name in ("Source", "Target"))
    source.problems.add(*problems)
    with measure(f"Merge a tag of {problem_count:,} problems"):
        _check_status(client.post(f"/api/v1/tags/{source.pk}/merge", {"target_id": target.pk}))


def _build_test_zip(case_count: int) -> SimpleUploadedFile:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for number in range(1, case_count + 1):
            archive.writestr(f"{number}.in", f"{number} 1\n")
            archive.writestr(f"{number}.out", f"{number + 1}\n")
    return SimpleUploadedFile("tests.zip", content.getvalue())


def _check_status(response: Any, expected_status: int | None = None) -> None:
    """Without `expected_status`, any 2xx status passes."""
    status = response.status_code
    if status != expected_status if expected_status else status // 100 != 2:
        raise BenchError(f"{response.request['PATH_INFO']} returned status {status}.")
