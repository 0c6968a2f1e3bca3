"""Compares the stored scoreboard with an independent implementation of the scoring rules."""

import random
from collections import defaultdict

import pytest
from django.utils import timezone

from contests.models import ActivitySubmission
from contests.selectors.scoreboards import Scoreboard
from judging.models import Judgement, Submission
from judging.selectors.rejudges import get_rejudge_progress
from judging.services.rejudges import apply_rejudge
from tests.factories.contests import HOUR, finish_with_verdict, join_activity, submit_code
from tests.factories.rejudges import create_rejudge

SUBTASK_POINTS = (30, 70)


def finish_with_random_verdict(judgement, rng):
    verdict = rng.choice(["AC", "WA", "WA", "TLE", "CE", "IE"])
    earned = SUBTASK_POINTS if verdict == "AC" else rng.choice([(0, 0), (30, 0), (0, 70), (0, 35)])
    earned = () if verdict in ("CE", "IE") else earned
    pairs = zip(SUBTASK_POINTS, earned, strict=False)
    rows = [{"name": str(points), "points": points, "earned": score} for points, score in pairs]
    finish_with_verdict(judgement, verdict, 100 * sum(earned), subtask_rows=rows)


def compute_reference_standings(contest, *, is_public):
    attempts = defaultdict(list)
    for link in ActivitySubmission.objects.select_related("submission__judgement").order_by("pk"):
        submission, judgement = link.submission, link.submission.current_judgement
        is_known = judgement.is_done and not (
            is_public and submission.created_at >= contest.freeze_at
        )
        if is_known and judgement.verdict not in ("CE", "IE"):
            minute = int((submission.created_at - contest.starts_at).total_seconds() // 60)
            attempts[submission.user_id, link.activity_problem_id].append((minute, judgement))
    keys = {}
    for participation in contest.participations.select_related("user"):
        own = [
            problem_attempts
            for (user, _), problem_attempts in attempts.items()
            if user == participation.user_id
        ]
        keys[participation.user.username] = (
            compute_icpc_key(own)
            if contest.is_icpc
            else compute_points_key(own, contest.scoring_rule)
        )
    return {
        name: (1 + sum(other < key for other in keys.values()), key) for name, key in keys.items()
    }


def compute_icpc_key(problems):
    minutes, penalty = [], 0
    for attempts in problems:
        verdicts = [judgement.verdict for _, judgement in attempts]
        if "AC" in verdicts:
            minutes.append(attempts[verdicts.index("AC")][0])
            penalty += minutes[-1] + 20 * verdicts.index("AC")
    return -len(minutes), penalty, max(minutes, default=0)


def compute_points_key(problems, rule):
    def compute_credit(attempts):
        judgements = [judgement for _, judgement in attempts]
        if rule == "ioi":
            return 100 * sum(
                max(judgement.subtask_rows[index]["earned"] for judgement in judgements)
                for index in (0, 1)
            )
        return max(
            judgement.credit for judgement in (judgements[-1:] if rule == "last" else judgements)
        )

    return -sum(map(compute_credit, problems)), 0, 0


@pytest.mark.parametrize(("seed", "rule"), list(enumerate(["icpc", "icpc", "ioi", "best", "last"])))
def test_scoreboard_matches_reference_in_any_judging_order(
    make_contest, make_problem, make_user, advance_time, seed, rule
):
    rng = random.Random(seed)
    problems = [make_problem() for _ in range(2)]
    contest = make_contest(*problems, scoring_rule=rule, freeze_at=timezone.now() + HOUR)
    users = [join_activity(contest, make_user(f"user{number}")).user for number in range(4)]
    rejudges, applied_count = [], 0
    for step in range(90):
        pending = list(Judgement.objects.filter(claimable_at__isnull=False).order_by("pk"))
        judged_ids = list(
            Submission.objects.filter(judgement__state="done").values_list("pk", flat=True)
        )
        ready = [rejudge for rejudge in rejudges if get_rejudge_progress(rejudge).is_complete]
        sample = rng.random()
        if ready and sample < 0.5:
            rejudges.remove(chosen := rng.choice(ready))
            apply_rejudge(chosen)
            applied_count += 1
        elif len(judged_ids) > 1 and sample < 0.08:
            rejudges.append(
                create_rejudge(Submission.objects.filter(pk__in=rng.sample(judged_ids, 2)))
            )
        elif pending and sample < 0.7:
            finish_with_random_verdict(rng.choice(pending), rng)
        else:
            submit_code(rng.choice(users), rng.choice(problems), contest)
        advance_time(seconds=rng.choice([0, 45, 150]))
        for is_public in (False, True) if step % 3 == 2 else ():
            rows = Scoreboard(contest, is_public=is_public)[:10]
            stored = {row.public_name: (row.rank, row.totals.sort_key) for row in rows}
            assert stored == compute_reference_standings(contest, is_public=is_public)
    assert applied_count
    assert contest.is_frozen
