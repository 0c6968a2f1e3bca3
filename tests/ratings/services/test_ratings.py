import random
from collections import defaultdict

import elo_mmr_py
import pytest
from django.core.management import call_command
from django.db.models.functions import Now
from django.utils import timezone

from common.db.leases import LeaseLostError
from contests.models import Activity, Participation
from contests.selectors.scoreboards import Scoreboard
from contests.services.activities import release_results, save_activity
from contests.services.deadlines import process_all_deadlines, process_deadlines
from contests.services.participation_overrides import set_extension, set_withdrawn
from contests.services.participations import start_virtual_participation
from grading.services.overrides import set_grade_override
from judging.models import Submission
from judging.services.rejudges import apply_rejudge, start_rejudge
from ratings.models import RatedContest, Rating, RatingChange, RatingUpdateState
from ratings.services.contests import set_rated
from ratings.services.ratings import _acquire_lease, _sync_user_rows, recompute_ratings_if_stale
from tests.factories.contests import (
    HOUR,
    create_judged_submission,
    finish_with_verdict,
    join_activity,
    submit_code,
)


def recompute_and_get_ratings():
    recompute_ratings_if_stale()
    return dict(Rating.objects.values_list("user__username", "value"))


@pytest.fixture
def make_rated_contest(make_contest, admin, student, classmate, problem):
    """Builds a rated contest in which `student` ranks above `classmate`."""

    def create_contest(**settings):
        activity = make_contest(**settings)
        set_rated(activity, True, author=admin)
        for user, verdict in ((student, "AC"), (classmate, "WA")):
            join_activity(activity, user)
            create_judged_submission(user, problem, activity, verdict)
        return activity

    return create_contest


def test_ratings_exist_only_while_results_are_released_and_judged(
    make_rated_contest, advance_time, setter, classmate, problem
):
    activity = make_rated_contest(freeze_at=timezone.now() + HOUR)
    pending_submission = submit_code(classmate, problem, activity)
    assert recompute_and_get_ratings() == {}
    advance_time(hours=3)
    process_all_deadlines()
    assert recompute_and_get_ratings() == {}
    release_results(activity, author=setter)
    assert recompute_and_get_ratings() == {}
    finish_with_verdict(pending_submission.current_judgement, "WA")
    assert recompute_and_get_ratings()["classmate"] < 1500 < recompute_and_get_ratings()["student"]
    set_extension(activity.participations.get(user=classmate), extra_minutes=600, author=setter)
    assert not RatingChange.objects.public().exists()
    assert recompute_and_get_ratings() == {}


def test_recompute_rates_only_official_participants_with_submissions(
    make_rated_contest, advance_time, make_user, setter, problem
):
    activity = make_rated_contest()
    idle_user, withdrawn_user, virtual_user = map(make_user, ("u1", "u2", "u3"))
    join_activity(activity, idle_user)
    participation = join_activity(activity, withdrawn_user)
    create_judged_submission(withdrawn_user, problem, activity, "AC")
    set_withdrawn(participation, True, author=setter)
    advance_time(hours=3)
    process_deadlines(activity)
    start_virtual_participation(activity, virtual_user)
    create_judged_submission(virtual_user, problem, activity, "AC")
    submit_code(virtual_user, problem, activity)  # a pending virtual submission delays nothing
    assert set(recompute_and_get_ratings()) == {"student", "classmate"}


def test_recompute_only_reads_when_ratings_are_current(
    make_rated_contest, advance_time, django_assert_num_queries
):
    make_rated_contest()
    advance_time(hours=3)
    process_all_deadlines()
    assert recompute_and_get_ratings()
    with django_assert_num_queries(4) as queries:
        recompute_ratings_if_stale()
    assert all(query["sql"].startswith("SELECT") for query in queries)


@pytest.fixture
def finalized_contest(make_rated_contest, advance_time):
    activity = make_rated_contest()
    advance_time(hours=3)
    process_deadlines(activity)
    return activity


def test_recompute_takes_over_expired_lease_and_fences_its_holder(finalized_contest):
    stale_lease = _acquire_lease()
    assert recompute_and_get_ratings() == {}
    RatingUpdateState.objects.update(leased_until=Now() - HOUR)
    expected_ratings = recompute_and_get_ratings()
    assert expected_ratings
    with pytest.raises(LeaseLostError):
        _sync_user_rows(stale_lease, Rating.objects.all(), ["user_id"], [])
    assert recompute_and_get_ratings() == expected_ratings
    stale_lease.end(fingerprint="stale")
    assert RatingUpdateState.objects.get().fingerprint != "stale"


def test_recomputeratings_command_repairs_modified_rating(finalized_contest, student):
    expected_ratings = recompute_and_get_ratings()
    Rating.objects.filter(user=student).update(value=9000)
    assert "Rated users: 2" in call_command("recomputeratings")
    assert recompute_and_get_ratings() == expected_ratings


def compute_expected_ratings():
    """Apply the library's batch API to the ranks on the scoreboards."""
    activity_ids, contests = [], []
    for rated_contest in RatedContest.objects.filter(
        activity__is_finalized=True, activity__is_published=True
    ):
        scoreboard = Scoreboard(rated_contest.activity, is_public=False)
        names_by_rank = defaultdict(list)
        for row in scoreboard[0:100]:
            if row.results:
                names_by_rank[row.rank].append(row.public_name)
        standings = []
        for names in names_by_rank.values():
            first_index = len(standings)
            standings += [(name, first_index, first_index + len(names) - 1) for name in names]
        if len(names_by_rank) > 1:
            activity_ids.append(rated_contest.pk)
            contests.append(elo_mmr_py.Contest(standings))
    players = elo_mmr_py.rate(contests, "mmr-fast")
    changes = {
        (activity_ids[event.contest_index], name, event.place + 1, event.rating_mu)
        for name, player in players.items()
        for event in player.events
    }
    return {name: player.rating for name, player in players.items()}, changes


@pytest.mark.parametrize("seed", range(2))
def test_recompute_matches_batch_computation_after_random_corrections(
    seed, make_contest, make_user, admin, problem, advance_time
):
    rng = random.Random(seed)
    users = [make_user(f"user{number}") for number in range(6)]
    for scoring_rule in ("icpc", "best", "last"):
        activity = make_contest(scoring_rule=scoring_rule)
        set_rated(activity, True, author=admin)
        for user in rng.sample(users, 5):
            join_activity(activity, user)
            advance_time(minutes=rng.randrange(2))
            create_judged_submission(user, problem, activity, rng.choice(["AC", "WA"]))
        advance_time(hours=3)
        process_deadlines(activity)

    def choose_row(queryset):
        return rng.choice(queryset.order_by("pk"))

    def rejudge_submission():  # as a successful hack does
        submissions = Submission.objects.filter(pk=choose_row(Submission.objects).pk)
        rejudge = start_rejudge(submissions, author=admin, subject="One")
        was_accepted = submissions.get().current_judgement.verdict == "AC"
        judgement = rejudge.judgements.get()
        judgement.version = problem.version
        finish_with_verdict(judgement, "WA" if was_accepted else "AC")
        apply_rejudge(rejudge)

    def override_grade():
        participation, points = choose_row(Participation.objects), rng.randrange(10_000)
        set_grade_override(
            participation,
            participation.activity.activity_problems.get(),
            points=points,
            comment="",
            author=admin,
        )

    def toggle_withdrawn():
        participation = choose_row(Participation.objects)
        set_withdrawn(participation, not participation.is_withdrawn, author=admin)

    def toggle_rated():
        activity = choose_row(Activity.objects)
        set_rated(activity, not RatedContest.objects.filter(pk=activity.pk).exists(), author=admin)

    def move_contest_end():
        activity = choose_row(Activity.objects)
        activity.ends_at = timezone.now()
        save_activity(activity, author=admin)
        advance_time(minutes=1)

    def delete_user():
        users.pop(rng.randrange(len(users))).delete()

    steps = [rejudge_submission, override_grade, toggle_withdrawn] * 3
    steps += [toggle_rated, toggle_rated, move_contest_end, delete_user]
    distinct_states = set()
    for step in [*rng.sample(steps, len(steps)), lambda: choose_row(Activity.objects).delete()]:
        step()
        stored_ratings = recompute_and_get_ratings()
        changes = set(
            RatingChange.objects.values_list("activity", "user__username", "rank", "new_rating")
        )
        assert (stored_ratings, changes) == compute_expected_ratings()
        distinct_states.add(frozenset(changes))
    assert len(distinct_states) > 5
