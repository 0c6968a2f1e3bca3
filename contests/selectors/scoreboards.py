"""Scoreboard data for the page and the API, which both show only what these classes return."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from django.db.models import CharField, Count, F, Min, Q, QuerySet, Value
from django.utils import timezone

from accounts.models import Viewer
from accounts.selectors.visible_names import build_name_expression
from contests.models import Activity, Participation, ProblemScore, Standing
from contests.scoring import ProblemResult, ScoreTotals
from contests.selectors.scores import ResultsByProblem, ScoreCalculator
from courses.models import AccessLevel

RANK_ORDERING = ("-ranking_score", "penalty", "last_solve_minute", "participation")
# The leading fields of `ProblemResult`, in order.
VISIBLE_RESULT_FIELDS = ("points", "attempt_count", "pending_count", "solved_ms")
REPLAY_CACHE_TTL_S = 120


@dataclass
class ScoreboardRow:
    participation_id: int
    public_name: str | None
    totals: ScoreTotals
    results: ResultsByProblem
    rank: int = 0
    name_for_staff: str | None = None


class ProblemSummary(NamedTuple):
    solved_count: int = 0
    attempted_count: int = 0
    first_solved_ms: int | None = None


def build_scoreboard(
    activity: Activity,
    participation: Participation | None,
    access_level: AccessLevel,
    viewer: Viewer,
) -> "Scoreboard":
    """Return the scoreboard that `viewer` may see. `participation` is the viewer's own."""
    if participation and participation.is_virtual and participation.is_open:
        return VirtualScoreboard(activity, participation)
    if access_level >= AccessLevel.ASSISTANT:
        return Scoreboard(activity, is_public=False, staff_viewer=viewer)
    return Scoreboard(activity, is_public=not activity.is_finalized)


class Scoreboard:
    """A lazy sequence of `ScoreboardRow`. Slicing it queries only the requested rows."""

    def __init__(
        self, activity: Activity, *, is_public: bool, staff_viewer: Viewer | None = None
    ) -> None:
        self.activity, self.is_public = activity, is_public
        self._name_for_staff = (
            build_name_expression(staff_viewer, "participation__user")
            if staff_viewer
            else Value(None, CharField())
        )
        # Without Value(), Django generates `NOT is_public`, for which SQLite uses no index.
        self._filters = {"is_public": Value(is_public), "is_official": Value(True)}
        self._standings = Standing.objects.filter(activity=activity, **self._filters)

    @cached_property
    def activity_problems(self) -> list[Any]:
        """Named tuples of `pk` and `label`, for the problems that are worth points."""
        counted = self.activity.activity_problems.filter(points__gt=0)
        return list(counted.values_list("pk", "label", named=True))

    def __len__(self) -> int:
        return self._standings.count()

    def __getitem__(self, row_range: slice) -> list[ScoreboardRow]:
        return self.list_rows(row_range)

    def list_rows(
        self, row_range: slice, pinned: Participation | None = None
    ) -> list[ScoreboardRow]:
        """Return the rows in `row_range`, preceded by the row of `pinned` if that is outside it."""
        rows = self._load_rows(self._standings.order_by(*RANK_ORDERING)[row_range])
        if rows:
            first_rank = self._compute_rank(rows[0].totals) if row_range.start else 1
            _assign_ranks(rows, first_rank=first_rank, offset=row_range.start or 0)
        if pinned and all(row.participation_id != pinned.pk for row in rows):
            rows[:0] = self._load_pinned_rows(pinned)
        return self._attach_results(rows)

    def get_problem_summaries(self) -> dict[int, ProblemSummary]:
        """Return a summary for every `ActivityProblem.pk`."""
        activity_problem_ids = [activity_problem.pk for activity_problem in self.activity_problems]
        scores = ProblemScore.objects.filter(
            activity_problem__in=activity_problem_ids, **self._filters
        )
        rows = scores.values_list("activity_problem").annotate(
            Count("solved_ms"), Count("activity_problem"), Min("solved_ms")
        )
        return defaultdict(ProblemSummary, {pk: ProblemSummary(*values) for pk, *values in rows})

    def _load_rows(self, standings: QuerySet[Standing]) -> list[ScoreboardRow]:
        """Return rows that have no `rank` or `results` yet."""
        values = standings.values_list(
            *("participation", "participation__user__public_name"),
            *(self._name_for_staff, *ScoreTotals._fields),
        )
        return [
            ScoreboardRow(pk, public_name, ScoreTotals(*totals), {}, name_for_staff=name_for_staff)
            for pk, public_name, name_for_staff, *totals in values
        ]

    def _load_pinned_rows(self, participation: Participation) -> list[ScoreboardRow]:
        """Return at most one row. A virtual participation gets the rank that it would have had."""
        standings = Standing.objects.filter(participation=participation, is_public=self.is_public)
        rows = self._load_rows(standings)
        for row in rows:
            row.rank = self._compute_rank(row.totals)
        return rows

    def _attach_results(self, rows: list[ScoreboardRow]) -> list[ScoreboardRow]:
        results = {row.participation_id: row.results for row in rows}
        scores = ProblemScore.objects.filter(participation__in=results, is_public=self.is_public)
        for score in scores.values_list(
            "participation", "activity_problem", *VISIBLE_RESULT_FIELDS
        ):
            results[score[0]][score[1]] = ProblemResult(*score[2:])
        return rows

    def _compute_rank(self, totals: ScoreTotals) -> int:
        wins_tiebreak = Q(penalty__lt=totals.penalty)
        wins_tiebreak |= Q(penalty=totals.penalty, last_solve_minute__lt=totals.last_solve_minute)
        is_ahead = Q(ranking_score__gt=totals.ranking_score)
        is_ahead |= Q(wins_tiebreak, ranking_score=totals.ranking_score)
        return self._standings.filter(is_ahead).count() + 1


class VirtualScoreboard(Scoreboard):
    """The contest's scoreboard at a virtual participation's elapsed time, in whole minutes."""

    def __init__(self, activity: Activity, participation: Participation) -> None:
        super().__init__(activity, is_public=False)
        assert participation.started_at is not None
        now = timezone.now()
        elapsed_minutes = (now - participation.started_at) // timedelta(minutes=1)
        cache_epoch = int(now.timestamp()) // REPLAY_CACHE_TTL_S
        self._rows = _replay_scoreboard(activity.pk, elapsed_minutes, cache_epoch)

    def __len__(self) -> int:
        return len(self._rows)

    def list_rows(
        self, row_range: slice, pinned: Participation | None = None
    ) -> list[ScoreboardRow]:
        pinned_rows = self._load_pinned_rows(pinned) if pinned else []
        return [*self._attach_results(pinned_rows), *self._rows[row_range]]

    def get_problem_summaries(self) -> dict[int, ProblemSummary]:
        summaries = {}
        for pk, _label in self.activity_problems:
            results = [row.results[pk] for row in self._rows if pk in row.results]
            solve_times = [result.solved_ms for result in results if result.solved_ms is not None]
            first_solved_ms = min(solve_times, default=None)
            summaries[pk] = ProblemSummary(len(solve_times), len(results), first_solved_ms)
        return summaries

    def _compute_rank(self, totals: ScoreTotals) -> int:
        return sum(row.totals.sort_key < totals.sort_key for row in self._rows) + 1


@lru_cache(maxsize=4)
def _replay_scoreboard(
    activity_id: int, elapsed_minutes: int, cache_epoch: int
) -> list[ScoreboardRow]:
    """Compute the contest's scoreboard as it was after `elapsed_minutes`.

    `cache_epoch` only expires the cached value, so that a rejudge takes effect.
    """
    calculator = ScoreCalculator(Activity.objects.get(pk=activity_id))
    participations = calculator.activity.participations.official()
    attempts_by_user = calculator.load_attempts(participations)
    overrides_by_participation = calculator.load_overrides(participations)
    rows = []
    for participation in participations.annotate(public_name=F("user__public_name")).order_by("pk"):
        window = calculator.build_window(participation)
        cutoff = min(window.closes_at, window.starts_at + timedelta(minutes=elapsed_minutes))
        attempts = attempts_by_user.get(participation.user_id, {})
        overrides = {  # an override takes effect at the last attempt at its problem
            pk: override
            for pk, override in overrides_by_participation[participation.pk].items()
            if cutoff == window.closes_at
            or (pk in attempts and attempts[pk][-1].submitted_at < cutoff)
        }
        results = calculator.compute_results(attempts, window._replace(closes_at=cutoff), overrides)
        totals = calculator.compute_totals(results)
        rows.append(ScoreboardRow(participation.pk, participation.public_name, totals, results))
    rows.sort(key=lambda row: row.totals.sort_key)
    _assign_ranks(rows, first_rank=1, offset=0)
    return rows


def _assign_ranks(rows: Sequence[ScoreboardRow], *, first_rank: int, offset: int) -> None:
    """Give equal totals the same rank, even across pages. `offset` is the index of `rows[0]`."""
    rank_by_sort_key = {rows[0].totals.sort_key: first_rank} if rows else {}
    for position, row in enumerate(rows, offset + 1):
        row.rank = rank_by_sort_key.setdefault(row.totals.sort_key, position)
