"""Derives a submission's current judgement from its history.

The *base* is the newest judgement that is either the original one or part of an applied rejudge.
It is current, unless a hack has given it an `amendment`. Hacks and rejudges only change the history
and then call `recompute_current_judgements`, so their order does not matter.
"""

from collections.abc import Collection

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from judging.models import Submission
from judging.selectors.judgements import list_base_candidates
from judging.services.statistics import recompute_statistics


@transaction.atomic(savepoint=False)
def recompute_current_judgements(submission_ids: Collection[int]) -> None:
    """Set `Submission.judgement`, and update the statistics that depend on it."""
    submissions = Submission.objects.filter(pk__in=submission_ids)
    candidates = list_base_candidates(OuterRef("pk"))
    submissions.update(judgement=Subquery(candidates.values_list(Coalesce("amendment", "pk"))[:1]))
    recompute_statistics(submission_ids)
