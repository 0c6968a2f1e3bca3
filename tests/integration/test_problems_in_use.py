"""No edit erases a problem's history, or disables a problem that an activity uses."""

import io
import json

import pytest

from problems.models import AllowedImage, Problem
from problems.services.uploads import replace_tests, stage_tests
from problems.services.versions import copy_version_with_samples
from tests.contests.conftest import advance_time, course, make_exam, make_paper, paper, problem
from tests.factories.bundles import build_bundle_zip
from tests.factories.packages import make_zip
from tests.factories.papers import QUESTIONS
from tests.factories.sum_problem import SUM_TESTS, build_tests_zip
from tests.factories.uploads import build_upload
from tests.support.problem_editor import build_editor_url, save_files, save_problem_form

__all__ = ["advance_time", "course", "make_exam", "make_paper", "paper", "problem"]


def delete_package(client, problem):
    response = client.delete(f"/api/v1/problems/{problem.uuid}/support-package")
    problem.refresh_from_db()
    return response


def build_paper_bundle(**fields):
    manifest = {"format_version": 1, "description": "Quiz", "is_objective": True, **fields}
    return make_zip({"problem.json": json.dumps(manifest), "questions.json": json.dumps(QUESTIONS)})


def test_delete_package_returns_409_during_exam(make_exam, problem, other_setter, make_client):
    make_exam(problem)
    problem.editors.add(other_setter)
    response = delete_package(make_client(other_setter), problem)
    assert (response.status_code, response.json()["code"]) == (409, "CONFLICT_ERROR")
    assert problem.version.number == 1


def test_delete_package_keeps_restorable_versions(problem, setter, make_client):
    first = problem.version
    assert delete_package(make_client(setter), problem).status_code == 200
    assert problem.version is None
    make_client(setter).post(build_editor_url(problem, "versions/1/restore"))
    problem.refresh_from_db()
    assert (problem.version.number, problem.version.digest) == (2, first.digest)
    assert copy_version_with_samples(problem.version, [2]).samples[0]["input"] == SUM_TESTS[1][0]


def test_upload_continues_version_numbers_after_delete_package(problem, setter, make_client):
    delete_package(make_client(setter), problem)
    with stage_tests(io.BytesIO(build_tests_zip(SUM_TESTS[:1])), problem) as staged:
        replace_tests(problem, staged, author=setter)
    assert problem.version.number == 2


@pytest.mark.parametrize(
    "content",
    [
        build_paper_bundle(title="Sums", type="U", number=1),
        build_bundle_zip({"title": "Sums", "number": 1}),
    ],
    ids=["paper", "bundle"],
)
def test_import_returns_409_when_it_changes_kind(make_exam, problem, admin, make_client, content):
    make_exam(problem)
    response = make_client(admin).post(
        "/api/v1/problems/import-bundle", {"file": build_upload(content)}
    )
    assert response.status_code == 409
    assert Problem.objects.get(pk=problem.pk).kind == Problem.Kind.CLASSIC


@pytest.mark.parametrize(("title", "expected_status"), [("Unrelated", 409), ("Doubling", 200)])
def test_import_by_number_replaces_only_same_title_during_exam(
    make_exam, make_bundle, admin, make_client, title, expected_status
):
    problem = make_bundle()
    make_exam(problem)
    file = build_upload(build_bundle_zip({"title": title, "number": problem.number}))
    response = make_client(admin).post("/api/v1/problems/import-bundle", {"file": file})
    assert response.status_code == expected_status


@pytest.mark.parametrize("fields", [{"submission_mode": "artifact"}, {"number": 99}, {"type": "P"}])
def test_put_returns_409_only_while_exam_runs(
    make_exam, make_bundle, admin, make_client, advance_time, fields
):
    problem = make_bundle()
    make_exam(problem)
    client, url = make_client(admin), f"/api/v1/problems/{problem.uuid}"
    before = client.get(url).json()
    assert client.put(url, fields, "application/json").status_code == 409
    assert client.get(url).json() == before
    advance_time(hours=3)
    assert client.put(url, fields, "application/json").status_code == 200


def test_admin_rejects_renumbering_during_exam(make_exam, problem, admin, make_client):
    make_exam(problem)
    assert "cannot change while" in save_problem_form(make_client(admin), problem, number="99").text
    assert problem.number != 99


def test_file_editor_rejects_output_only_during_exam(make_exam, problem, setter, make_client):
    make_exam(problem)
    manifest = "output_only: true\ntestcases:\n  - {in: 01.in, out: 01.out}\n"
    response = save_files(make_client(setter), problem, {"init.yml": manifest})
    assert "between code and zip" in response.json()["errors"][0]
    assert problem.version.number == 1


@pytest.mark.parametrize(
    ("view", "data"),
    [
        ("delete", {"post": "yes"}),
        ("change", {"image": "other", "kind": "evaluator", "mode": "exact"}),
    ],
)
def test_admin_keeps_allowed_image_until_exam_is_over(
    make_exam, make_bundle, admin, make_client, advance_time, view, data
):
    problem = make_bundle()
    make_exam(problem)
    image = AllowedImage.objects.get(kind="evaluator")
    url = f"/admin/problems/allowedimage/{image.pk}/{view}/"
    assert "needs this image" in make_client(admin).post(url, data).text
    assert not list(problem.evaluation.iter_image_errors())
    advance_time(hours=3)
    assert make_client(admin).post(url, data).status_code == 302
    assert list(problem.evaluation.iter_image_errors())
