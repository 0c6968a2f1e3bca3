import pytest

from judging.services.submissions import create_submission
from problems.models import Problem
from tests.factories.bundles import build_manifest
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.problem_api import call_api, get_tag_id


@pytest.fixture
def listed_problems(admin, setter):
    """Three public P problems, a private P problem and a public U problem."""
    for title in ("First", "Second", "Third"):
        Problem.objects.create(type="P", owner=admin, title=title, visibility="public")
    Problem.objects.create(type="P", owner=admin, title="Private")
    Problem.objects.create(owner=setter, title="Sums", visibility="public")


@pytest.fixture
def create_response(student, worker_languages):
    body = build_manifest({"description": "Hi", "tag_ids": [get_tag_id("DP")]})
    return call_api(student, "post", "problems", body)


def test_list_paginates_public_official_problems_by_default(client, listed_problems):
    page = client.get("/api/v1/problems?limit=2&page=2").json()
    assert (page["total"], page["page"], page["limit"]) == (3, 2, 2)
    assert [problem["title"] for problem in page["data"]] == ["Third"]


@pytest.mark.parametrize("query", ["type=U", "keyword=sec"])
def test_list_applies_filter(client, listed_problems, query):
    assert client.get(f"/api/v1/problems?{query}").json()["total"] == 1


def test_list_caps_page_size(client, db):
    assert client.get("/api/v1/problems?limit=500").json()["limit"] == 100


def test_list_returns_400_for_unknown_difficulty(client, db):
    assert client.get("/api/v1/problems?difficulty=unknown").status_code == 400


def test_create_returns_problem_without_package(create_response):
    data = create_response.json()["data"]
    assert create_response.status_code == 201
    assert (data["has_support_package"], data["tags"][0]["name"]) == (False, "DP")


@pytest.mark.parametrize(("tag_name", "expected_status"), [("DP", 400), ("入门", 201)])
def test_create_paper_accepts_only_topic_tags(admin, tag_name, expected_status):
    body = {"title": "Quiz", "is_objective": True, "tag_ids": [get_tag_id(tag_name)]}
    assert call_api(admin, "post", "problems", body).status_code == expected_status


def test_update_keeps_omitted_fields(student, create_response):
    old_data = create_response.json()["data"]
    new_data = call_api(student, "put", "problems/U1", {"title": "New"}).json()["data"]
    assert {key for key in old_data if old_data[key] != new_data[key]} == {"title", "updated_at"}


@pytest.mark.parametrize(
    ("body", "expected_status"),
    [
        ({"support_package_storage_url": "noj-storage://x"}, 400),
        ({"title": " "}, 400),
        ({"tag_ids": [999]}, 400),
        ({"number": 9}, 400),
        ({"is_objective": True}, 400),
        (build_manifest(), 400),
        ({"type": "P"}, 403),
        ({"time_limit_ms": 5, "description": "x"}, 400),
        ({"time_limit_ms": 500, "visibility": "private", "number": 1}, 200),
    ],
)
def test_update_validates_classic_problem(setter, problem, body, expected_status):
    assert call_api(setter, "put", "problems/U1", body).status_code == expected_status
    problem.refresh_from_db()
    expected_limit_ms = 500 if expected_status == 200 else 1000
    assert (problem.time_limit_ms, problem.kind) == (expected_limit_ms, "classic")


def test_update_returns_conflict_for_duplicate_number(admin, make_bundle):
    make_bundle()
    make_bundle()
    assert call_api(admin, "put", "problems/U2", {"number": 1}).json()["code"] == "CONFLICT_ERROR"


def test_delete_removes_own_problem(student, create_response):
    assert call_api(student, "delete", "problems/U1").status_code == 204
    assert not Problem.objects.exists()


def test_delete_returns_409_when_others_have_submitted(setter, student, problem):
    create_submission(student, problem, language="python3", code=ACCEPTED_CODE)
    assert call_api(setter, "delete", "problems/U1").status_code == 409


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("put", ""),
        ("delete", ""),
        ("get", "/support-package"),
        ("delete", "/support-package"),
        ("get", "/export"),
    ],
)
def test_editor_routes_reject_non_editors(other_setter, make_bundle, method, path):
    make_bundle()
    make_bundle(visibility="private")
    assert call_api(None, method, f"problems/U1{path}").status_code == 401
    assert call_api(other_setter, method, f"problems/U1{path}").status_code == 403
    assert call_api(other_setter, method, f"problems/U2{path}").status_code == 404


def test_detail_omits_runtime_config_for_non_editor(other_setter, make_bundle):
    make_bundle()
    assert "runtime_config" not in call_api(other_setter, "get", "problems/U1").json()["data"]
