"""Merging and deleting a tag that has more problems than one transaction may change."""

import pytest

from common.db.batching import MAX_INLINE_ITEM_COUNT
from problems.models import Problem, Tag
from problems.services.tags import delete_tag, merge_tags
from tests.support.batch_jobs import finish_pending_jobs

PROBLEM_COUNT = 2 * MAX_INLINE_ITEM_COUNT


@pytest.fixture
def tagged_problems(setter):
    """All have the tag `Source`, and the first ten have `Target` too."""
    problems = Problem.objects.bulk_create(
        Problem(title="Sums", owner=setter, number=number, visibility="public")
        for number in range(1, PROBLEM_COUNT + 1)
    )
    Tag.objects.create(name="Source").problems.add(*problems)
    Tag.objects.create(name="Target").problems.add(*problems[:10])
    return problems


def test_resumed_merge_moves_every_problem_once(tagged_problems):
    merge_tags(Tag.objects.get(name="Source"), Tag.objects.get(name="Target"))
    finish_pending_jobs()
    target = Tag.objects.get(name__in=["Source", "Target"])
    assert (target.name, target.problem_count) == ("Target", PROBLEM_COUNT)
    assert list(target.problems.all()) == tagged_problems


def test_merge_keeps_source_when_target_is_deleted_first(tagged_problems):
    source, target = Tag.objects.get(name="Source"), Tag.objects.get(name="Target")
    merge_tags(source, target)
    delete_tag(target)
    finish_pending_jobs()
    assert source.problems.count() == PROBLEM_COUNT


def test_admin_deletes_tag_without_its_problems(tagged_problems, admin, make_client):
    tag = Tag.objects.get(name="Source")
    make_client(admin).post(f"/admin/problems/tag/{tag.pk}/delete/", {"post": "yes"})
    finish_pending_jobs()
    assert not Tag.objects.filter(pk=tag.pk).exists()
    assert Problem.objects.count() == PROBLEM_COUNT
