"""Every field, default, error and warning of the import-bundle route."""

import random
import struct

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from problems.models import AllowedImage, BundleLimits, Problem, Tag
from problems.packages import limits
from problems.selectors.manifests import build_manifest
from problems.services import imports
from tests.factories.bundles import (
    ABSENT,
    DEFAULT_MANIFEST,
    EVALUATOR_SCRIPT,
    LLM_MANIFEST_CHANGES,
    build_bundle_zip,
)
from tests.factories.packages import add_prefix, make_zip
from tests.factories.uploads import build_upload
from tests.support.problem_api import call_api, list_pack_files, read_zip_response

URL = "/api/v1/problems/import-bundle"
MIB = 1024**2
INVALID_VALUES = {
    "format_version": [ABSENT, 2, "1", True],
    "title": [ABSENT, " ", 5, "a\0b", "\ud800"],
    "description": [5],
    "number": [0, -1, 1.5, "1", True, 10**30],
    "difficulty": ["Easy", 1],
    "type": ["X"],
    "tags": ["DP", [" "], [1]],
    "is_objective": ["yes", 1],
    "runtime_config": [ABSENT, None, []],
    "evaluator.image": [ABSENT, " ", "ubuntu", "noj-solution-python"],
    "solution.image": [ABSENT, "noj-evaluator-python"],
    "evaluator.command": [5, "rm -rf /", "python3 'open"],
    "evaluator.time_limit_ms": [ABSENT, 0, "1", True, float("nan"), float("inf")],
    "solution.call_timeout_ms": [ABSENT, -1],
    "evaluator.memory_limit_mb": [ABSENT, 0],
    "solution.memory_limit_mb": [ABSENT, 0],
    "evaluator.network": [True, {}, {"enabled": "yes"}],
    "template": [" ", "a/b.py", "a\\b.py", "..", 1],
    "submission_mode": ["zip"],
    "artifact_max_size_mb": [0, 1.5],
    "llm": [True, {"max_calls": 0}, {"max_tokens": 1.5}],
}
EVALUATOR_CONFIG = DEFAULT_MANIFEST["runtime_config"]["evaluator"]
INVALID_MANIFESTS = [
    *(({path: value}, path) for path, values in INVALID_VALUES.items() for value in values),
    ({"runtime_config": {"evaluator": EVALUATOR_CONFIG}}, ".solution"),
    ({**LLM_MANIFEST_CHANGES, "type": "U"}, "llm: This field requires a problem of type P"),
    ({"type": "P", "llm": {}}, "network.enabled"),
    ({**LLM_MANIFEST_CHANGES, "llm": {"max_calls": 101}}, "llm.max_calls"),
    ({**LLM_MANIFEST_CHANGES, "llm": {"max_tokens": 50_001}}, "llm.max_tokens"),
    ({"format_version": 7}, "not 7"),
    ({"solution.image": "noj-evaluator-python"}, "only for evaluators"),
    ({"evaluator.image": "noj-solution-python"}, "only for solutions"),
]
INVALID_FILES = [
    ({"/etc/x": ""}, "absolute"),
    ({"a/../x": ""}, ".."),
    ({"a": "", "a/b": ""}, "both a file and a directory"),
    ({f"{number}.txt": "" for number in range(998)}, "1,001 files"),
    ({"problem.json": ABSENT}, "problem.json: The file is missing"),
    ({"problem.json": "[]"}, "JSON object"),
    ({"problem.json": "{"}, "line 1"),
    ({"problem.json": "[" * 99_999}, "nested"),
    ({"evaluate.py": ABSENT, "sub/evaluate.py": ""}, "evaluate.py: The file is missing"),
    ({"statement.md": ABSENT}, "description"),
    ({"statement.md": "x" * 200_000}, "100,000"),
]
INVALID_BUNDLES = [
    *((build_bundle_zip(changes), error) for changes, error in INVALID_MANIFESTS),
    *((build_bundle_zip(files=files), error) for files, error in INVALID_FILES),
    (b"not a zip", "not a zip"),
    (
        build_bundle_zip({"description": "Fine"}, {"statement.md": " \n"}),
        "statement.md: The statement is blank",
    ),
    (
        make_zip(add_prefix("my problem/", {"problem.json": "{}"})),
        "inside the directory my problem/",
    ),
]


@pytest.fixture
def post_bundle(make_client, admin, worker_languages):
    def post(content, user=admin, **fields):
        return make_client(user).post(URL, {"file": build_upload(content), **fields})

    return post


def test_import_applies_defaults(post_bundle, student):
    changes = {"categories": ["x"], "unknown": 1, "evaluator.command": " "}
    response = post_bundle(build_bundle_zip(changes), student)
    data = response.json()["data"]
    assert (response.status_code, response.json()["warnings"]) == (200, [])
    expected = {
        **{"display_id": "U1", "difficulty": "medium", "visibility": "private", "tags": []},
        **{"description": "Double **it**.", "is_objective": False, "submission_mode": "code"},
        **{"artifact_max_size_mb": None, "llm_config": None, "owner_id": str(student.pk)},
    }
    assert {name: data[name] for name in expected} == expected
    assert data["runtime_config"]["evaluator"]["command"] == "python3 /workspace/evaluate.py"
    assert data["support_package_storage_url"].startswith("noj-storage://packages/")


def test_import_stores_package_without_manifest_and_statement(post_bundle, student):
    post_bundle(build_bundle_zip(), student)
    response = call_api(student, "get", "problems/U1/support-package")
    assert read_zip_response(response) == {"evaluate.py": EVALUATOR_SCRIPT.encode()}


def test_import_stores_every_field(post_bundle):
    changes = {
        **LLM_MANIFEST_CHANGES,
        **{"number": 1001.0, "difficulty": "hard", "tags": ["入门", "DP"], "description": "Unused"},
        **{"submission_mode": "artifact", "artifact_max_size_mb": 7},
        "llm": {"max_calls": 3, "provider_id": "x", "model": "y"},
        "evaluator.image": "noj-evaluator-python:v2",
        "solution.call_timeout_ms": 10**6,
    }
    data = post_bundle(build_bundle_zip(changes), visibility="public").json()["data"]
    expected = {
        **{"display_id": "P1001", "difficulty": "hard", "visibility": "public"},
        **{"submission_mode": "artifact", "artifact_max_size_mb": 7},
        **{"llm_config": {"max_calls": 3}, "description": "Double **it**."},
    }
    assert {name: data[name] for name in expected} == expected
    assert [tag["name"] for tag in data["tags"]] == ["DP", "入门"]


def test_import_assigns_next_number_by_default(post_bundle):
    post_bundle(build_bundle_zip({"type": "P", "number": 1001}))
    assert post_bundle(build_bundle_zip({"type": "P"})).json()["data"]["display_id"] == "P1002"


def test_import_uses_description_without_statement_file(post_bundle):
    content = build_bundle_zip({"description": "Used"}, {"statement.md": ABSENT})
    assert post_bundle(content).json()["data"]["description"] == "Used"


@pytest.mark.parametrize(
    ("content", "expected_error"), INVALID_BUNDLES, ids=[error for _, error in INVALID_BUNDLES]
)
def test_import_rejects_invalid_bundle(post_bundle, content, expected_error):
    old_files = list_pack_files()
    response = post_bundle(content)
    assert response.status_code == 400
    assert expected_error in response.json()["error"]
    assert (Problem.objects.count(), list_pack_files()) == (0, old_files)


def test_import_lists_all_errors(post_bundle):
    changes = {"title": "", "type": "X", "solution.image": 1}
    response = post_bundle(build_bundle_zip(changes, {"evaluate.py": ABSENT}))
    assert len(response.json()["errors"]) == 4


@pytest.mark.parametrize(
    ("file", "expected_error"),
    [
        (None, "file"),
        ("text", "file"),
        (SimpleUploadedFile("a.tar", build_bundle_zip(), "application/zip"), ".zip"),
        (SimpleUploadedFile("a.zip", build_bundle_zip(), "text/plain"), "Content-Type"),
        (SimpleUploadedFile("a.ZIP", build_bundle_zip(), "application/x-zip-compressed"), None),
    ],
)
def test_import_validates_file_name_and_content_type(make_client, admin, file, expected_error):
    response = make_client(admin).post(URL, {"file": file} if file else {})
    assert response.status_code == (400 if expected_error else 200)
    assert not expected_error or expected_error in response.json()["error"]


def test_import_rejects_file_over_size_limit(post_bundle):
    content = build_bundle_zip(files={"big": bytes(64 * MIB + 1)})
    assert "big: The file is larger than the limit of 64 MiB" in post_bundle(content).text


def test_import_rejects_bundle_over_unpacked_size_limit(post_bundle):
    content = build_bundle_zip(files=dict.fromkeys("abcdefghi", bytes(60 * MIB)))
    assert "the limit is 512 MiB" in post_bundle(content).text


def test_import_rejects_upload_over_size_limit(post_bundle, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BUNDLE_BYTES", 100)
    assert "The upload is larger" in post_bundle(build_bundle_zip()).text


def test_import_rejects_zip_header_that_understates_size(post_bundle):
    content = build_bundle_zip(files={"bomb": bytes(70 * MIB)})
    forged_content = content.replace(struct.pack("<I", 70 * MIB), struct.pack("<I", 10))
    assert "bomb: The file is corrupt" in post_bundle(forged_content).json()["error"]


def test_import_reports_exceeded_site_limit(post_bundle):
    BundleLimits.objects.create(max_memory_mb=200)
    body = post_bundle(build_bundle_zip()).json()
    assert (body["code"], body["value"], body["limit"]) == ("RESOURCE_LIMIT_EXCEEDED", 256, 200)
    assert body["field"] == "runtime_config.evaluator.memory_limit_mb"


@pytest.mark.parametrize(("image_tag", "expected_status"), [("1", 200), ("2", 400)])
def test_import_compares_tag_for_exact_allowlist_entry(post_bundle, image_tag, expected_status):
    AllowedImage.objects.create(image="host:5000/ours:1", kind="solution", mode="exact")
    content = build_bundle_zip({"solution.image": f"host:5000/ours:{image_tag}"})
    assert post_bundle(content).status_code == expected_status


def test_import_rejects_both_images_when_allowlist_is_empty(post_bundle):
    AllowedImage.objects.all().delete()
    assert len(post_bundle(build_bundle_zip()).json()["errors"]) == 2


@pytest.mark.parametrize(
    ("changes", "expected_status"),
    [
        ({"number": 5, "type": "P"}, 400),
        ({"type": "P"}, 400),
        ({"evaluator.command": "bash run.sh"}, 403),
        ({"evaluator.network": {"enabled": True}}, 403),
        ({"evaluator.command": "python3 /workspace/evaluate.py", "evaluator.network": None}, 200),
    ],
)
def test_import_restricts_admin_only_fields(post_bundle, student, setter, changes, expected_status):
    for user in (student, setter):
        assert post_bundle(build_bundle_zip(changes), user).status_code == expected_status


def test_import_returns_401_for_anonymous_user(post_bundle):
    assert post_bundle(build_bundle_zip(), None).status_code == 401


def test_import_rejects_public_visibility_from_student(post_bundle, student):
    assert post_bundle(build_bundle_zip(), student, visibility="public").status_code == 403


def test_import_applies_storage_quota_only_to_students(post_bundle, student, setter):
    BundleLimits.objects.create(max_student_storage_mb=1)
    content = build_bundle_zip(files={"noise": random.Random(0).randbytes(MIB + 1)})
    assert "1 MB" in post_bundle(content, student).json()["error"]
    assert post_bundle(content, setter).status_code == 200


def test_import_applies_problem_quota_then_rate_limit_to_student(post_bundle, student):
    BundleLimits.objects.create(max_student_problems=2)
    statuses = [post_bundle(build_bundle_zip(), student).status_code for _ in range(11)]
    assert statuses == [200] * 2 + [403] * 8 + [429]


@pytest.mark.parametrize(
    ("changes", "files", "expected_warning", "expected_template"),
    [
        ({}, {"template.py": "pass\r\n"}, None, "pass\n"),
        ({"template": "start.py"}, {"start.py": "\ufeff# 你好"}, None, "# 你好"),
        ({"template": "start.py"}, {}, "not in the zip", None),
        ({}, {"template.py": "#" * 262_145}, "256 KiB", None),
        ({"template": "submission.py"}, {"submission.py": "x"}, "named like a solution", None),
        ({"tags": ["Nonesuch"]}, {}, "Nonesuch", None),
        ({"samples": [{"input": "1"}]}, {}, "deprecated", None),
        ({"solution.image": "noj-solution-ai"}, {}, "NOJ_SANDBOX=docker", None),
    ],
)
def test_import_returns_warnings_and_stores_template(
    post_bundle, admin, changes, files, expected_warning, expected_template
):
    warnings = post_bundle(build_bundle_zip(changes, files)).json()["warnings"]
    assert [expected_warning in text for text in warnings] == ([True] if expected_warning else [])
    data = call_api(admin, "get", "problems/U1/template").json().get("data")
    assert data == (expected_template and {"content": expected_template, "language": "python3"})
    assert not Tag.objects.filter(name="Nonesuch").exists()


def test_reimport_of_same_bundle_stores_no_new_files(post_bundle):
    content = build_bundle_zip({"number": 7, "tags": ["DP"]}, {"template.py": "old"})
    old_data, old_files = post_bundle(content).json()["data"], list_pack_files()
    new_data = post_bundle(content).json()["data"]
    assert new_data["support_package_storage_url"] == old_data["support_package_storage_url"]
    assert list_pack_files() == old_files


def test_reimport_updates_problem_and_keeps_visibility_and_tags(post_bundle):
    content = build_bundle_zip({"number": 7, "tags": ["DP"]}, {"template.py": "old"})
    old_data = post_bundle(content, visibility="public").json()["data"]
    new_data = post_bundle(build_bundle_zip({"number": 7, "title": "New"})).json()["data"]
    assert (new_data["id"], new_data["title"]) == (old_data["id"], "New")
    assert (new_data["visibility"], new_data["tags"]) == ("public", old_data["tags"])
    assert new_data["support_package_storage_url"] != old_data["support_package_storage_url"]
    assert Problem.objects.get().evaluation.template == ""


def test_reimport_clears_tags_for_empty_list(post_bundle):
    post_bundle(build_bundle_zip({"number": 7, "tags": ["DP"]}))
    assert post_bundle(build_bundle_zip({"number": 7, "tags": []})).json()["data"]["tags"] == []


def test_reimport_over_student_problem_hides_data_from_student(post_bundle, student):
    post_bundle(build_bundle_zip(), student)
    warnings = post_bundle(build_bundle_zip({"number": 1, "title": "Exam"})).json()["warnings"]
    assert "replaced U1 Doubling" in warnings[0]
    assert call_api(student, "get", "problems/U1/support-package").status_code == 404


def test_reimport_rolls_back_after_late_failure(post_bundle, monkeypatch):
    def get_state():
        problem = Problem.objects.get()
        return build_manifest(problem), problem.version, list_pack_files()

    post_bundle(build_bundle_zip({"number": 7}))
    old_state = get_state()
    monkeypatch.setattr(imports, "_save_bundle_files", lambda *args: 1 / 0)
    changes = {"number": 7, "title": "New", "solution.call_timeout_ms": 1}
    assert post_bundle(build_bundle_zip(changes, {"x": ""})).status_code == 500
    assert get_state() == old_state


def test_export_of_bundle_with_maximum_file_count_is_importable(post_bundle, admin):
    files = {"statement.md": ABSENT, **dict.fromkeys(map(str, range(998)), "")}
    post_bundle(build_bundle_zip({"description": "Full"}, files))
    exported = call_api(admin, "get", "problems/U1/export").getvalue()
    assert post_bundle(exported).json()["data"]["description"] == "Full"


def test_export_imports_to_same_problem(post_bundle, admin):
    changes = {"number": 3, "tags": ["DP"], "template": "start.py", "full_score": 10}
    files = {"start.py": "pass", "assets/a.bin": b"\0\r\n"}
    original = post_bundle(build_bundle_zip(LLM_MANIFEST_CHANGES | changes, files)).json()["data"]
    exported = call_api(admin, "get", "problems/P3/export").getvalue()
    Problem.objects.all().delete()
    copy = post_bundle(exported).json()["data"]
    generated_keys = {"id", "created_at", "updated_at", "support_package_storage_url"}
    assert {key for key in original if original[key] != copy[key]} == generated_keys
    assert call_api(admin, "get", "problems/P3/export").getvalue() == exported
