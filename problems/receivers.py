from typing import Any

from django.db.models.signals import m2m_changed, post_delete, post_save, pre_delete
from django.dispatch import receiver

from .models import FilePack, Problem, ProblemTag, StatementImage, Tag
from .services.images import delete_image_file_on_commit
from .services.packs import delete_pack_file_on_commit
from .services.tags import recompute_problem_counts


@receiver(post_delete, sender=FilePack)
def delete_file_on_pack_deleted(instance: FilePack, **kwargs: Any) -> None:
    delete_pack_file_on_commit(instance)


@receiver(post_delete, sender=StatementImage)
def delete_file_on_image_deleted(instance: StatementImage, **kwargs: Any) -> None:
    delete_image_file_on_commit(instance)


@receiver(m2m_changed, sender=ProblemTag)
def update_counts_on_tags_changed(
    instance: Problem | Tag, action: str, pk_set: Any, **kwargs: Any
) -> None:
    if action.startswith("pre_"):
        return
    if isinstance(instance, Tag):
        pk_set = [instance.pk]
    elif pk_set is None:  # `clear()` does not report which tags it removed
        pk_set = Tag.objects.values_list("pk", flat=True)
    recompute_problem_counts(pk_set)


@receiver(post_save, sender=Tag)
def update_count_on_tag_saved(instance: Tag, created: bool, **kwargs: Any) -> None:
    if not created:  # `save()` may have written a stale `problem_count`
        recompute_problem_counts([instance.pk])


def update_counts_on_problem_saved(
    instance: Problem, created: bool, update_fields: Any, **kwargs: Any
) -> None:
    if not created and (update_fields is None or "visibility" in update_fields):
        recompute_problem_counts(instance.tags.values_list("pk", flat=True))


def save_tag_ids_before_deletion(instance: Problem, **kwargs: Any) -> None:
    vars(instance)["former_tag_ids"] = list(instance.tags.values_list("pk", flat=True))


def update_counts_on_problem_deleted(instance: Problem, **kwargs: Any) -> None:
    recompute_problem_counts(vars(instance)["former_tag_ids"])


# An instance of a proxy model, such as Paper, sends signals with the proxy as the sender.
PROBLEM_MODELS: list[type[Problem]] = [Problem, *Problem.__subclasses__()]
for model in PROBLEM_MODELS:
    post_save.connect(update_counts_on_problem_saved, model)
    pre_delete.connect(save_tag_ids_before_deletion, model)
    post_delete.connect(update_counts_on_problem_deleted, model)
