"""What the server has received from one student, shown to them after their deadline."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, Max

from contests.models import LateWork, Participation, get_activity_attempts


@dataclass
class ReceiptRow:
    label: str
    submission_count: int = 0
    submitted_at: datetime | None = None
    draft_saved_at: datetime | None = None
    is_draft_submitted: bool = False
    answer_counts: list[tuple[int, int]] = field(default_factory=list)  # answered, total
    late_work: list[LateWork] = field(default_factory=list)


@dataclass
class Receipt:
    rows: list[ReceiptRow]

    @property
    def has_late_work(self) -> bool:
        return any(row.late_work for row in self.rows)


def build_receipt(participation: Participation | None) -> Receipt | None:
    """Return None before the deadline, and when the released results make a receipt redundant."""
    if participation is None or not (participation.has_opened and participation.has_closed):
        return None
    activity = participation.activity
    late_work = list(participation.late_work.defer("code", "answer_update").order_by("pk"))
    if activity.is_finalized and not activity.is_exam and not late_work:
        return None
    problems = list(activity.activity_problems.values_list("pk", "problem", "label"))
    rows = {pk: ReceiptRow(label) for pk, _, label in problems}
    _add_submissions_and_drafts(rows, participation)
    rows_by_problem = {problem_id: rows[pk] for pk, problem_id, _ in problems}
    attempts = get_activity_attempts(activity).filter(
        user=participation.user_id, paper__in=rows_by_problem
    )
    for paper_id, choices in attempts.order_by("pk").values_list("paper", "choices"):
        rows_by_problem[paper_id].answer_counts.append((sum(map(bool, choices)), len(choices)))
    for upload in late_work:
        rows[upload.activity_problem_id].late_work.append(upload)
    return Receipt(list(rows.values()))


def _add_submissions_and_drafts(rows: dict[int, ReceiptRow], participation: Participation) -> None:
    submitted = participation.activity_submissions.filter(
        is_auto_submitted=False, submission__created_at__lt=participation.closes_at
    )
    totals = submitted.values_list("activity_problem").annotate(
        Count("pk"), Max("submission__created_at")
    )
    for pk, submission_count, submitted_at in totals:
        rows[pk].submission_count, rows[pk].submitted_at = submission_count, submitted_at
    drafts = participation.drafts.exclude(code="").values_list(
        "activity_problem", "saved_at", "submission"
    )
    for pk, saved_at, submission_id in drafts:
        rows[pk].draft_saved_at = saved_at
        rows[pk].is_draft_submitted = submission_id is not None
