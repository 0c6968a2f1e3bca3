import pytest

from objective.models import Paper
from problems.models import Problem, Tag


@pytest.mark.parametrize("model", [Problem, Paper])
def test_tag_counts_only_public_problems_after_each_change(setter, model):
    tag, problem_counts = Tag.objects.create(name="New"), []
    problem = model.objects.create(title="One", owner=setter)
    problem.visibility = "public"
    for apply_change in (
        lambda: problem.tags.add(tag),
        problem.save,
        tag.save,
        problem.tags.clear,
        lambda: tag.problems.add(problem.pk),
        problem.delete,
    ):
        apply_change()
        problem_counts.append(Tag.objects.get(pk=tag.pk).problem_count)
    assert problem_counts == [0, 1, 1, 0, 1, 0]
