import pytest

from problems.models import Problem
from tests.factories.bundles import build_bundle_zip
from tests.factories.uploads import build_upload
from tests.support.problem_editor import ADD_PROBLEM_URL, save_problem_form


@pytest.fixture
def bundle_problem(owner_client, worker_languages):
    owner_client.post(ADD_PROBLEM_URL, {"test_zip": build_upload(build_bundle_zip())})
    return Problem.objects.get()


def build_inline_data(problem, **changes):
    values = vars(problem.evaluation) | {"problem": problem.pk} | changes
    data = {
        f"evaluation-0-{name}": value
        for name, value in values.items()
        if value and not name.startswith("_")
    }
    return data | {"evaluation-TOTAL_FORMS": 1, "evaluation-INITIAL_FORMS": 1}


def test_inline_rejects_image_outside_allowlist(owner_client, bundle_problem):
    data = build_inline_data(bundle_problem, solution_image="x")
    assert "allowlist" in save_problem_form(owner_client, bundle_problem, **data).text


def test_inline_ignores_admin_only_fields_from_setter(owner_client, bundle_problem):
    data = build_inline_data(bundle_problem, full_score=10, network="on", command="sh x")
    save_problem_form(owner_client, bundle_problem, **data)
    evaluation = bundle_problem.evaluation
    assert (evaluation.full_score, evaluation.network) == (10, False)
    assert evaluation.command.startswith("python3")


def test_bundle_upload_replaces_title_and_keeps_full_score(owner_client, bundle_problem):
    original_data = build_inline_data(bundle_problem)
    save_problem_form(
        owner_client, bundle_problem, **build_inline_data(bundle_problem, full_score=10)
    )
    upload = build_upload(build_bundle_zip({"title": "Second"}))
    save_problem_form(owner_client, bundle_problem, **original_data, test_zip=upload)
    assert (bundle_problem.title, bundle_problem.evaluation.full_score) == ("Second", 10)
    assert bundle_problem.versions.count() == 3
