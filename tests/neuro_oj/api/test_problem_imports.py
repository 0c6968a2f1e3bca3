"""The import and test-data routes. Bundles are covered in test_problem_imports_bundles.py."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from problems.models import Problem
from tests.factories.bundles import build_bundle_zip
from tests.factories.packages import TEST_FILES, build_package_files, make_zip
from tests.factories.sum_problem import build_tests_zip
from tests.factories.uploads import build_upload

IMPORT_URL = "/api/v1/problems/import"
TEST_DATA_URL = "/api/v1/problems/U1/test-data"
MISSING_FILES_ZIP = make_zip(build_package_files("testcases: [{in: 1.in, out: 1.out}]"))


@pytest.fixture
def post_import(make_client, setter):
    def post(**fields):
        data = {"file": build_upload(build_tests_zip()), **fields}
        return make_client(setter).post(IMPORT_URL, data)

    return post


@pytest.fixture
def bundle_response(post_import, worker_languages):
    return post_import(file=build_upload(build_bundle_zip()), title="Mine")


def test_import_creates_private_problem_without_samples(post_import, make_client, student):
    response = post_import(file=build_upload(make_zip(TEST_FILES), "two sums.zip"))
    data = response.json()["data"]
    assert response.status_code == 201
    assert (data["display_id"], data["title"], data["visibility"]) == ("U1", "two sums", "private")
    assert (data["samples"], data["has_support_package"]) == ([], True)
    assert data["support_package_storage_url"].startswith("noj-storage://packages/")
    assert "init.yml" in response.json()["warnings"][0]
    assert make_client(student).get(f"/api/v1/problems/{data['id']}").status_code == 404


def test_import_applies_optional_fields(post_import, client):
    fields = {"title": "Sums", "time_limit_ms": 2500, "memory_limit_mb": 64, "visibility": "public"}
    post_import(**fields)
    data = client.get("/api/v1/problems/u1").json()["data"]
    assert {name: data[name] for name in fields} == fields
    assert "support_package_storage_url" not in data


@pytest.mark.parametrize(
    ("fields", "expected_locations"),
    [
        ({"file": "text"}, ["file"]),
        ({"file": build_upload(b"not a zip")}, ["file"]),
        ({"time_limit_ms": 0, "visibility": "secret"}, ["time_limit_ms", "visibility"]),
        (
            {"file": build_upload(MISSING_FILES_ZIP)},
            ["init.yml: testcases[1].in", "init.yml: testcases[1].out"],
        ),
    ],
)
def test_import_lists_errors_and_creates_nothing(post_import, fields, expected_locations):
    response = post_import(**fields)
    assert response.status_code == 400
    assert [error["field"] for error in response.json()["errors"]] == expected_locations
    assert not Problem.objects.exists()


def test_import_accepts_checker_and_interactor(post_import, worker_languages):
    response = post_import(
        checker=SimpleUploadedFile("Check.CPP", b"int main() {}"),
        interactor=SimpleUploadedFile("interactor.py", b"pass"),
        interactor_type="kattis",
    )
    assert response.json()["data"]["outline"]["is_interactive"]
    plan = Problem.objects.get().version.plan
    assert (plan.checker.language, plan.checker.convention) == ("cpp", "testlib")
    assert (plan.interactor.language, plan.interactor.convention) == ("python3", "kattis")


def test_import_rejects_checker_in_unsupported_language(post_import):
    response = post_import(checker=SimpleUploadedFile("c.pas", b"begin end."))
    assert "The extension .pas is not supported" in response.text


@pytest.mark.parametrize(
    ("username", "import_status", "replace_status"),
    [(None, 401, 401), ("student", 403, 403), ("other_setter", 201, 403), ("setter", 201, 200)],
)
def test_upload_routes_check_permissions(
    request, make_client, problem, username, import_status, replace_status
):
    client = make_client(username and request.getfixturevalue(username))
    for url, status in ((IMPORT_URL, import_status), (TEST_DATA_URL, replace_status)):
        assert client.post(url, {"file": build_upload(make_zip(TEST_FILES))}).status_code == status
    problem.refresh_from_db()
    assert len(problem.version.plan.cases) == (2 if replace_status == 200 else 3)


def test_import_accepts_bundle(bundle_response):
    assert (bundle_response.status_code, bundle_response.json()["data"]["title"]) == (201, "Mine")


def test_test_data_upload_replaces_bundle(make_client, setter, bundle_response):
    data = {"file": build_upload(build_bundle_zip({"title": "New"}))}
    assert make_client(setter).post(TEST_DATA_URL, data).status_code == 200
    assert Problem.objects.get().title == "New"


def test_test_data_upload_rejects_test_zip_for_bundle(make_client, setter, bundle_response):
    data = {"file": build_upload(make_zip({"1.in": "", "1.out": "1"}))}
    assert "requires a bundle" in make_client(setter).post(TEST_DATA_URL, data).text
    assert Problem.objects.get().title == "Mine"
