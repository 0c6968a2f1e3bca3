from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from operator import attrgetter

from django.db import transaction

from common.db.sync import Row, sync_rows
from contests.models import Activity, ActivitySubmission, Participation, ProblemScore, Standing
from contests.scoring import ScoreTotals
from contests.selectors.scores import RESULT_FIELDS, AttemptsByProblem, ScoreCalculator

KEY_FIELDS = ("participation_id", "is_public", "is_official")
SCORE_FIELDS = (*KEY_FIELDS, "activity_problem_id", *RESULT_FIELDS)
SUMMARY_FIELDS = ("internal_error_count", "has_scores", "is_late", *ScoreTotals._fields)
STANDING_FIELDS = (*KEY_FIELDS, "activity_id", "user_id", *SUMMARY_FIELDS)
get_result_values = attrgetter(*RESULT_FIELDS)


@transaction.atomic(savepoint=False)
def recompute_scores(activity_id: int, user_ids: Iterable[int]) -> None:
    """Rebuild the `ProblemScore` and `Standing` rows of `user_ids` from their attempts.

    Nothing is incremented, so the order in which submissions are judged cannot affect the result.
    """
    participations = Participation.objects.filter(activity=activity_id, user__in=user_ids)
    calculator = ScoreCalculator(Activity.objects.get(pk=activity_id))
    attempts_by_user = calculator.load_attempts(participations)
    overrides_by_participation = calculator.load_overrides(participations)
    scores: set[Row] = set()
    standings: set[Row] = set()
    for participation in participations:
        attempts = attempts_by_user.get(participation.user_id, {})
        overrides = overrides_by_participation[participation.pk]
        window = calculator.build_window(participation)
        variants = [(False, calculator.compute_results(attempts, window, overrides))]
        if calculator.activity.has_scoreboard:
            variants.append((True, calculator.compute_public_results(attempts, window, overrides)))
        for is_public, results in variants:
            key = (participation.pk, is_public, participation.is_official)
            scores.update((*key, pk, *get_result_values(result)) for pk, result in results.items())
            error_count = 0 if is_public else _count_internal_errors(attempts)
            is_late = any(result.is_late for result in results.values())
            summary = (error_count, bool(results), is_late, *calculator.compute_totals(results))
            standings.add((*key, activity_id, participation.user_id, *summary))
    sync_rows(ProblemScore.objects.filter(participation__in=participations), SCORE_FIELDS, scores)
    sync_rows(Standing.objects.filter(participation__in=participations), STANDING_FIELDS, standings)


def recompute_scores_for_submissions(submission_ids: Collection[int]) -> None:
    links = ActivitySubmission.objects.filter(submission__in=submission_ids)
    rows = links.values_list("participation__activity", "participation__user").distinct()
    user_ids_by_activity: dict[int, set[int]] = defaultdict(set)
    for activity_id, user_id in rows:
        user_ids_by_activity[activity_id].add(user_id)
    for activity_id, user_ids in user_ids_by_activity.items():
        recompute_scores(activity_id, user_ids)


def recompute_scores_for_contest_id(contest_id: str, user_ids: Iterable[int]) -> None:
    for activity_id in Activity.objects.filter(uuid=contest_id).values_list("pk", flat=True):
        recompute_scores(activity_id, user_ids)


def _count_internal_errors(attempts: AttemptsByProblem) -> int:
    return sum(attempt.is_internal_error for attempt in chain.from_iterable(attempts.values()))
