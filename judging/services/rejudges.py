"""Starts, applies and cancels rejudges. Each operation is a batch job."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from common.db.batching import batch_job, run_in_batches
from judging.models import Judgement, Rejudge, Submission
from judging.selectors.rejudges import filter_applicable_judgements, get_rejudge_progress
from judging.services.judgements import recompute_current_judgements
from judging.services.queue import enqueue_rejudge
from judging.signals import rejudge_applied

State = Rejudge.State

MAX_SUBMISSION_COUNT = 100_000
APPLIED_ERROR = gettext_lazy("This rejudge has already been applied.")
CANCELED_ERROR = gettext_lazy("This rejudge has already been canceled.")
RUNNING_ERROR = gettext_lazy("This rejudge is still running.")
ERRORS_BY_STATE = {
    State.STARTING: RUNNING_ERROR,
    State.APPLYING: APPLIED_ERROR,
    State.APPLIED: APPLIED_ERROR,
    State.CANCELED: CANCELED_ERROR,
}


def start_rejudge(submissions: QuerySet[Submission], *, author: User, subject: str) -> Rejudge:
    """Start a rejudge of `submissions`.

    Pending submissions are skipped, since they will be judged with the current tests anyway.
    """
    started = submissions.exclude(judgement__state=Judgement.State.PENDING).order_by("pk")
    submission_ids = list(started.values_list("pk", flat=True)[: MAX_SUBMISSION_COUNT + 1])
    if not submission_ids:
        raise ValidationError(_("There are no judged submissions to rejudge."))
    if len(submission_ids) > MAX_SUBMISSION_COUNT:
        message = _("You can rejudge at most %(count)s submissions at a time.")
        raise ValidationError(message % {"count": f"{MAX_SUBMISSION_COUNT:,}"})
    with transaction.atomic():
        rejudge = Rejudge.objects.create(author=author, subject=subject[:300], state=State.STARTING)
        enqueue_submissions.start(rejudge_id=rejudge.pk, submission_ids=submission_ids)
    return rejudge


@batch_job("judging.enqueue_rejudge")
def enqueue_submissions(rejudge_id: int, submission_ids: list[int]) -> None:
    rejudge = Rejudge.objects.get(pk=rejudge_id, state=State.STARTING)

    def enqueue_batch(batch_ids: list[int]) -> None:
        # Skip the submissions that an interrupted run already enqueued. `rejudge_id` is compared in
        # Python, since an SQL filter on it would scan all the rejudge's judgements.
        rows = Submission.objects.filter(pk__in=batch_ids).values_list("pk", "judgements__rejudge")
        enqueued_ids = {pk for pk, row_rejudge_id in rows if row_rejudge_id == rejudge_id}
        enqueue_rejudge(sorted({pk for pk, _rejudge_id in rows} - enqueued_ids), rejudge)

    run_in_batches(submission_ids, enqueue_batch)
    _change_state(rejudge, State.STARTING, State.OPEN)


def apply_rejudge(rejudge: Rejudge) -> None:
    _require_open_state(rejudge)
    if not get_rejudge_progress(rejudge).is_complete:
        raise ValidationError(RUNNING_ERROR)
    with transaction.atomic():
        _require_open_state(rejudge)
        _change_state(rejudge, State.OPEN, State.APPLYING)
        apply_judgements.start(rejudge_id=rejudge.pk)


@batch_job("judging.apply_rejudge")
def apply_judgements(rejudge_id: int) -> None:
    rejudge = Rejudge.objects.get(pk=rejudge_id, state=State.APPLYING)
    unapplied = rejudge.judgements.filter(replaced_judgement=None)
    # Ordered by user, so that each user's statistics are recomputed about once.
    ordered = unapplied.order_by("submission__user", "submission__problem")
    run_in_batches(ordered.values_list("pk", flat=True), _apply_batch)
    _change_state(rejudge, State.APPLYING, State.APPLIED)


def _apply_batch(judgement_ids: list[int]) -> None:
    applicable = filter_applicable_judgements(Judgement.objects.filter(pk__in=judgement_ids))
    submission_id_by_pk = dict(applicable.values_list("pk", "submission"))
    submission_ids = list(submission_id_by_pk.values())
    current = Submission.objects.filter(pk=OuterRef("submission")).values("judgement")
    Judgement.objects.filter(pk__in=submission_id_by_pk).update(
        replaced_judgement=Subquery(current)
    )
    recompute_current_judgements(submission_ids)
    rejudge_applied.send(Rejudge, submission_ids=submission_ids)


@transaction.atomic
def cancel_rejudge(rejudge: Rejudge) -> None:
    _require_open_state(rejudge)
    _change_state(rejudge, State.OPEN, State.CANCELED)
    delete_judgements.start(rejudge_id=rejudge.pk)


@batch_job("judging.delete_rejudge_judgements")
def delete_judgements(rejudge_id: int) -> None:
    run_in_batches(
        Judgement.objects.filter(rejudge=rejudge_id).values_list("pk", flat=True),
        lambda batch_ids: Judgement.objects.filter(pk__in=batch_ids).only("pk").delete(),
    )


def _change_state(rejudge: Rejudge, old_state: str, new_state: str) -> None:
    Rejudge.objects.filter(pk=rejudge.pk, state=old_state).update(state=new_state)


def _require_open_state(rejudge: Rejudge) -> None:
    state = Rejudge.objects.filter(pk=rejudge.pk).values_list("state", flat=True).get()
    if state != State.OPEN:
        raise ValidationError(ERRORS_BY_STATE[State(state)])
