"""Tag counts, merging and deletion. A tag can have any number of problems, hence the batch jobs."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from common.db.batching import batch_job, run_in_batches
from common.db.deletion import delete_with_dependents
from problems.models import Problem, ProblemTag, Tag


def recompute_problem_counts(tag_ids: Iterable[int]) -> None:
    """Update `Tag.problem_count`, which is too slow to compute in each request."""
    public_rows = ProblemTag.objects.filter(
        tag=OuterRef("pk"), problem__visibility=Problem.Visibility.PUBLIC
    )
    count = public_rows.values("tag").annotate(count=Count("pk")).values("count")
    Tag.objects.filter(pk__in=tag_ids).update(problem_count=Coalesce(Subquery(count), 0))


@transaction.atomic
def merge_tags(source: Tag, target: Tag) -> None:
    if source == target:
        raise ValidationError({"target_id": _("A tag cannot be merged into itself.")})
    source.check_kind(target.kind)
    move_tagged_problems.start(source_id=source.pk, target_id=target.pk)


@transaction.atomic
def delete_tag(tag: Tag) -> None:
    delete_tag_rows.start(tag_id=tag.pk)


@batch_job("problems.move_tagged_problems")
def move_tagged_problems(source_id: int, target_id: int) -> None:
    """Retag the problems, then delete the source tag. It remains if the target is deleted first."""
    source_rows = ProblemTag.objects.filter(tag=source_id)
    target_rows = ProblemTag.objects.filter(tag=target_id).values("problem")

    def move_batch(problem_ids: list[int]) -> None:
        target = Tag.objects.get(pk=target_id)
        rows = source_rows.filter(problem__in=problem_ids)
        rows.exclude(problem__in=target_rows.filter(problem__in=problem_ids)).update(tag=target)
        rows.delete()

    def delete_source(source_ids: list[int]) -> None:
        move_batch(list(source_rows.values_list("problem", flat=True)))  # tagged during the job
        Tag.objects.filter(pk__in=source_ids).delete()
        recompute_problem_counts([target_id])

    run_in_batches(source_rows.values_list("problem", flat=True), move_batch)
    run_in_batches([source_id], delete_source)


@batch_job("problems.delete_tag_rows")
def delete_tag_rows(tag_id: int) -> None:
    delete_with_dependents(Tag.objects.filter(pk=tag_id))
