from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from hacks.models import Hack
from hacks.services.lifecycle import (
    advance_hack,
    apply_hack_to_rejudge,
    retry_hacks_of_accepted_submissions,
)
from judging.models import Judgement
from judging.signals import judgement_finished, rejudge_applied


@receiver(post_delete, sender=Hack)
def delete_hack_files(instance: Hack, **kwargs: Any) -> None:
    instance.delete_files("input", "answer")


@receiver(judgement_finished)
def advance_hack_after_step(judgement: Judgement, **kwargs: Any) -> None:
    advance_hack(judgement)


@receiver(judgement_finished)
def apply_hack_after_rejudge(judgement: Judgement, **kwargs: Any) -> None:
    apply_hack_to_rejudge(judgement)


@receiver(rejudge_applied)
def retry_hacks_after_rejudge(submission_ids: list[int], **kwargs: Any) -> None:
    retry_hacks_of_accepted_submissions(submission_ids)
