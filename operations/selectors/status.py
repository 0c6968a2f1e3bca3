"""Queue, worker and latency statistics for the status page, the health check and the metrics."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from judging.engine.verdicts import Verdict
from judging.models import JudgeHost, Judgement
from judging.selectors.queue import list_unfinished_judgements

RECENT_WINDOW = timedelta(hours=1)
MAX_SAMPLE_COUNT = 2000
PRIORITY_LABELS = {
    Judgement.Priority.LIVE: pgettext_lazy("queue priority", "Submissions"),
    Judgement.Priority.VERIFICATION: pgettext_lazy("queue priority", "Verifications and hacks"),
    Judgement.Priority.REJUDGE: pgettext_lazy("queue priority", "Rejudges"),
}


@dataclass(frozen=True)
class QueueStats:
    priority: Judgement.Priority
    waiting_count: int = 0
    running_count: int = 0
    longest_wait_s: float = 0

    @property
    def label(self) -> str:
        return str(PRIORITY_LABELS[self.priority])


@dataclass(frozen=True)
class LatencyStats:
    """In seconds. The field names are label values in the metrics."""

    median: float
    p95: float
    longest: float

    @classmethod
    def from_durations(cls, durations: Iterable[timedelta]) -> Self:
        seconds = sorted(duration.total_seconds() for duration in durations) or [0.0]
        return cls(*(seconds[math.ceil(rank * len(seconds)) - 1] for rank in (0.5, 0.95, 1)))


@dataclass(frozen=True)
class RecentJudgementStats:
    """Covers the live judgements that finished within `RECENT_WINDOW`."""

    finished_count: int
    internal_error_count: int
    start_latency: LatencyStats
    verdict_latency: LatencyStats


def list_queue_stats() -> list[QueueStats]:
    """Return one item for each priority, in the order of `Judgement.Priority`."""
    is_waiting = Q(state__in=Judgement.PENDING_STATES)
    rows = (
        list_unfinished_judgements()
        .values_list("priority")
        .annotate(
            waiting_count=Count("pk", filter=is_waiting),
            running_count=Count("pk", filter=~is_waiting),
            submitted_at=Min("submission__created_at", filter=is_waiting & Q(rejudge=None)),
            rejudged_at=Min("rejudge__created_at", filter=is_waiting),
        )
    )
    now = timezone.now()
    stats = {priority: QueueStats(priority) for priority in Judgement.Priority}
    for value, waiting_count, running_count, submitted_at, rejudged_at in rows:
        priority = Judgement.Priority(value)
        longest_wait_s = (now - (submitted_at or rejudged_at or now)).total_seconds()
        stats[priority] = QueueStats(priority, waiting_count, running_count, longest_wait_s)
    return list(stats.values())


def list_workers() -> list[JudgeHost]:
    return list(JudgeHost.objects.with_online_status())


def get_recent_judgement_stats() -> RecentJudgementStats:
    judgements = Judgement.objects.filter(priority=Judgement.Priority.LIVE).order_by("-pk")
    rows = judgements.values_list("submission__created_at", "started_at", "finished_at", "verdict")
    window_start = timezone.now() - RECENT_WINDOW
    samples = [
        (started_at - submitted_at, finished_at - submitted_at, verdict)
        for submitted_at, started_at, finished_at, verdict in rows[:MAX_SAMPLE_COUNT]
        if started_at and finished_at and finished_at > window_start
    ]
    return RecentJudgementStats(
        finished_count=len(samples),
        internal_error_count=sum(verdict == Verdict.IE for _, _, verdict in samples),
        start_latency=LatencyStats.from_durations(latency for latency, _, _ in samples),
        verdict_latency=LatencyStats.from_durations(latency for _, latency, _ in samples),
    )


def list_internal_errors(limit: int) -> QuerySet[Judgement]:
    """Return the newest judgements with the verdict IE."""
    judgements = Judgement.objects.filter(verdict=Verdict.IE).order_by("-pk")
    judgements = judgements.select_related("submission__problem", "submission__user")
    return judgements.defer(*Judgement.LARGE_FIELDS, "submission__code")[:limit]
