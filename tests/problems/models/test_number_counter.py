import pytest
from django.core.exceptions import ValidationError

from objective.models import Paper
from problems.models import Problem
from problems.packages.bundles.manifest import MAX_MANIFEST_NUMBER


@pytest.fixture
def create_problem(setter):
    return lambda **fields: Problem.objects.create(title="Sums", owner=setter, **fields)


def test_delete_returns_404_when_repeated_after_another_import(make_problem, setter, make_client):
    url, client = f"/api/v1/problems/{make_problem().display_id}", make_client(setter)
    assert client.delete(url).status_code == 204
    successor = make_problem()
    assert client.delete(url).status_code == 404
    assert Problem.objects.get() == successor


@pytest.mark.parametrize("problem_type", ["P", "U"])
def test_save_skips_explicit_number_of_deleted_problem(create_problem, problem_type):
    create_problem(type=problem_type, number=1000).delete()
    assert create_problem(type=problem_type).number == 1001


def test_save_counts_each_type_separately(create_problem):
    create_problem(type="P", number=1000)
    assert create_problem(type="U").number == 1


def test_save_skips_number_of_problem_that_changed_type(create_problem):
    problem = create_problem()
    problem.type = "P"
    problem.save()
    assert create_problem().display_id == "U2"


def test_save_skips_number_of_deleted_paper(create_problem, setter):
    Paper.objects.create(title="Quiz", owner=setter, kind="paper").delete()
    assert create_problem().number == 2


def test_save_accepts_explicit_number_of_deleted_problem(create_problem):
    create_problem(number=7).delete()
    assert create_problem(number=7).number == 7


def test_save_raises_validation_error_past_max_number(create_problem):
    create_problem(number=MAX_MANIFEST_NUMBER)
    with pytest.raises(ValidationError, match=f"U{MAX_MANIFEST_NUMBER}"):
        create_problem()
