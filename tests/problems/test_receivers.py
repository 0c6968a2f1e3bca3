import pytest

from objective.models import Paper
from problems.models import Problem, Tag


@pytest.fixture(params=[Problem, Paper])
def tagged_problem(request, setter):
    """An instance of the model or of its proxy, which sends signals as a different sender."""
    problem = request.param.objects.create(title="Sums", owner=setter, visibility="public")
    problem.tags.create(name="Counted")
    assert get_problem_count() == 1
    return problem


def get_problem_count():
    return Tag.objects.get(name="Counted").problem_count


def test_problem_count_excludes_problem_made_private(tagged_problem):
    tagged_problem.visibility = "private"
    tagged_problem.save()
    assert get_problem_count() == 0


def test_problem_count_excludes_deleted_problem(tagged_problem):
    tagged_problem.delete()
    assert get_problem_count() == 0


def test_problem_count_excludes_problem_with_cleared_tags(tagged_problem):
    tagged_problem.tags.clear()
    assert get_problem_count() == 0
