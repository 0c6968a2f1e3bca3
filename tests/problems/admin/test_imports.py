import pytest

from problems.models import Problem
from tests.factories.bundles import build_bundle_zip
from tests.factories.sum_problem import build_tests_zip
from tests.factories.uploads import build_upload


@pytest.fixture
def post_package(owner_client, worker_languages):
    def post(content, **fields):
        data = {"file": build_upload(content), **fields}
        return owner_client.post("/admin/problems/problem/import/", data, follow=True)

    return post


def test_import_lists_all_errors(post_package):
    html = post_package(build_bundle_zip({"title": "", "type": "X"})).text
    assert "problem.json: title" in html
    assert "problem.json: type" in html
    assert not Problem.objects.exists()


def test_import_rejects_type_p_from_setter(post_package):
    assert "Only an admin" in post_package(build_bundle_zip({"type": "P"})).text
    assert not Problem.objects.exists()


def test_import_publishes_bundle_and_displays_warnings(post_package):
    assert "Nonesuch" in post_package(build_bundle_zip({"tags": ["Nonesuch"]}), publish="on").text
    assert list(Problem.objects.values_list("kind", "visibility")) == [("bundle", "public")]


def test_import_creates_private_problem_by_default(post_package):
    post_package(build_tests_zip())
    assert list(Problem.objects.values_list("kind", "visibility")) == [("classic", "private")]
