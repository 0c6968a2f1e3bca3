from django.db.models import OuterRef, Q, QuerySet

from judging.models import Judgement


def list_base_candidates(submission_id: int | OuterRef) -> QuerySet[Judgement]:
    """Return the submission's original judgement and its applied rejudgements, newest first.

    The first is the submission's base judgement; see `services.judgements`.
    """
    is_original = Q(priority__lt=Judgement.Priority.REJUDGE)
    is_applied = Q(replaced_judgement__isnull=False)
    candidates = Judgement.objects.filter(is_original | is_applied, submission=submission_id)
    return candidates.order_by("-pk")
