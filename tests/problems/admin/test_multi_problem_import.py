from common.environment import ASSETS_DIR
from problems.models import Problem
from tests.factories.uploads import build_upload


def test_import_creates_every_problem_of_package(make_client, setter, worker_languages):
    path = next((ASSETS_DIR / "examples/formats/fps").glob("*.xml"))
    form = {"file": build_upload(path.read_bytes(), "all.xml")}
    response = make_client(setter).post("/admin/problems/problem/import/", form, follow=True)
    problems = Problem.objects.all()
    assert f"Imported {path.read_text().count('<item>')} problems" in response.text
    assert all(problem.statement and problem.version for problem in problems)
    assert {problem.visibility for problem in problems} == {"private"}
