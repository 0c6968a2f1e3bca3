import pytest

from problems.models import Problem, Tag
from tests.support.problem_api import call_api, get_tag_id

NEW_TAG = {"name": "Geometry", "kind": "algorithm"}


@pytest.fixture
def tag(problem):
    return problem.tags.create(**NEW_TAG)


@pytest.fixture
def paper_tag(admin):
    tag = Tag.objects.get(name="入门")
    Problem.objects.create(title="Quiz", owner=admin, kind=Problem.Kind.PAPER).tags.add(tag)
    return tag


@pytest.mark.parametrize(
    ("username", "expected_status"), [(None, 401), ("setter", 403), ("admin", 201)]
)
def test_create_requires_admin(request, db, username, expected_status):
    user = username and request.getfixturevalue(username)
    assert call_api(user, "post", "tags", NEW_TAG).status_code == expected_status


def test_create_returns_409_for_duplicate_name(admin, tag):
    assert call_api(admin, "post", "tags", NEW_TAG).status_code == 409


def test_update_returns_409_for_duplicate_name(admin, tag):
    assert call_api(admin, "put", f"tags/{tag.pk}", {"name": "DP"}).status_code == 409


def test_update_returns_problem_count(admin, tag):
    data = call_api(admin, "put", f"tags/{tag.pk}", {"name": "Shapes"}).json()["data"]
    assert (data["name"], data["problem_count"]) == ("Shapes", 1)


def test_merge_rejects_same_tag(admin, tag):
    response = call_api(admin, "post", f"tags/{tag.pk}/merge", {"target_id": str(tag.pk)})
    assert response.status_code == 400


def test_merge_moves_problems_and_deletes_source(admin, tag):
    response = call_api(admin, "post", f"tags/{tag.pk}/merge", {"target_id": get_tag_id("DP")})
    assert response.status_code == 204
    rows = call_api(None, "get", "tags").json()["data"]
    counts = {row["name"]: row["problem_count"] for row in rows}
    assert (counts["DP"], tag.name in counts) == (1, False)


def test_delete_removes_tag_from_problems(admin, problem, tag):
    assert call_api(admin, "delete", f"tags/{tag.pk}").status_code == 204
    assert not problem.tags.exists()


def test_update_rejects_algorithm_kind_for_tag_of_paper(admin, paper_tag):
    assert call_api(admin, "put", f"tags/{paper_tag.pk}", {"kind": "algorithm"}).status_code == 400
    assert [tag.kind for tag in Problem.objects.get().tags.all()] == ["problem"]


def test_merge_rejects_algorithm_target_for_tag_of_paper(admin, paper_tag):
    body = {"target_id": get_tag_id("DP")}
    assert call_api(admin, "post", f"tags/{paper_tag.pk}/merge", body).status_code == 400
    assert [tag.kind for tag in Problem.objects.get().tags.all()] == ["problem"]
