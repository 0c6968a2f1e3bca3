"""Keeps a bounded number of each draft's earlier and stale revisions."""

from collections.abc import Sequence
from datetime import datetime

from contests.models import Draft, DraftRevision

MAX_EARLIER_REVISION_COUNT = 30
MAX_STALE_REVISION_COUNT = 10
RECENT_REVISION_COUNT = 5  # these are never pruned
COPIED_FIELDS = ("language", "code", "saved_at", "edit_id", "sequence")


def archive_current_revision(draft: Draft) -> None:
    _create_revision(draft, draft, number=draft.revision)
    earlier = draft.revisions.exclude(number=None).order_by("number")
    rows = list(earlier.values_list("pk", "saved_at"))
    if len(rows) > MAX_EARLIER_REVISION_COUNT:
        index = select_index_to_prune([saved_at for _, saved_at in rows])
        earlier.filter(pk=rows[index][0]).delete()


def archive_stale_text(draft: Draft, candidate: Draft) -> None:
    """Keep the text of the unsaved `candidate`, unless the same edit is stored or superseded."""
    same_edit = draft.revisions.filter(edit_id=candidate.edit_id)
    if candidate.edit_id and (
        (candidate.edit_id == draft.edit_id and candidate.sequence < draft.sequence)
        or same_edit.filter(sequence__gte=candidate.sequence).exists()
    ):
        return
    _create_revision(draft, candidate, number=None)
    stale_ids = draft.revisions.filter(number=None).order_by("-pk").values_list("pk", flat=True)
    draft.revisions.filter(pk__in=list(stale_ids[MAX_STALE_REVISION_COUNT:])).delete()


def select_index_to_prune(times: Sequence[datetime]) -> int:
    """Return the index whose removal leaves the smallest gap relative to its age.

    `times` is ascending. The history stays dense near its end and still reaches back to its start.
    """

    def compute_relative_gap(index: int) -> float:
        age_s = (times[-1] - times[index]).total_seconds()
        return (times[index + 1] - times[index - 1]).total_seconds() / (age_s + 1)

    return min(range(1, len(times) - RECENT_REVISION_COUNT), key=compute_relative_gap)


def _create_revision(draft: Draft, source: Draft, *, number: int | None) -> None:
    fields = {name: getattr(source, name) for name in COPIED_FIELDS}
    DraftRevision.objects.create(draft=draft, number=number, **fields)
