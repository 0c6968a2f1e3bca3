"""Builders for activities, participations and submissions, and readers of their results."""

from datetime import timedelta

from django.utils import timezone

from contests.models import Activity
from contests.services.activities import build_activity, save_activity, set_published
from contests.services.activity_problems import add_problems
from contests.services.participations import register_participant, start_participation
from judging.results import JudgementResult
from judging.services.queue import finish_judgement
from judging.services.submissions import create_submission
from objective.services.attempts import create_submitted_attempt, save_answers, start_attempt
from tests.factories.papers import build_answers
from tests.factories.sum_problem import ACCEPTED_CODE

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def create_activity(kind, course, problems, *, author, publish=True, **settings):
    """By default, the activity starts now and lasts two hours."""
    activity = build_activity(Activity.Kind(kind), course)
    defaults = {"title": kind, "starts_at": timezone.now(), "ends_at": timezone.now() + 2 * HOUR}
    for name, value in (defaults | settings).items():
        setattr(activity, name, value)
    save_activity(activity, author=author)
    add_problems(activity, [problem.display_id for problem in problems], author=author)
    set_published(activity, publish, author=author)
    return activity


def join_activity(activity, user):
    register_participant(activity, user)
    start_participation(activity, user, ip_address="127.0.0.1")
    return activity.participations.get(user=user)


def submit_code(user, problem, activity=None, code=ACCEPTED_CODE):
    contest_id = activity.contest_id if activity else ""
    return create_submission(user, problem, language="python3", code=code, contest_id=contest_id)


def finish_with_verdict(judgement, verdict, credit=None, version=None, **result):
    """Finish `judgement` as a worker does, without running the code."""
    credit = 10_000 * (verdict == "AC") if credit is None else credit
    judgement.started_at = judgement.started_at or timezone.now()
    assert finish_judgement(
        judgement,
        JudgementResult(verdict, credit=credit, score=credit, time_ms=1, **result),
        version=version,
    )


def create_judged_submission(
    user, problem, activity, verdict, credit=None, code=ACCEPTED_CODE, **result
):
    submission = submit_code(user, problem, activity, code)
    finish_with_verdict(submission.current_judgement, verdict, credit, **result)
    return submission


def start_paper_attempt(user, paper, activity, *choices):
    """Start an attempt and save `choices`, without submitting it."""
    attempt = start_attempt(user, paper, activity.contest_id)
    answers = {
        question_id: [str(key).lower() if key in (True, False) else key for key in answer]
        for question_id, answer in build_answers(paper, *choices).items()
    }
    return save_answers(attempt, answers, revision=attempt.version.revision)


def submit_paper(user, paper, activity, *choices):
    return create_submitted_attempt(
        user, paper, build_answers(paper, *choices), activity.contest_id
    )


def get_scoreboard(client, contest, query=""):
    return client.get(f"/api/v1/contests/{contest.uuid}/scoreboard{query}").json()["data"]


def get_standings(client, contest, query=""):
    """Return (rank, name, solve count, penalty) for each row of the scoreboard."""
    rows = get_scoreboard(client, contest, query)
    return [(row["place"], row["username"], row["solved"], row["penalty"]) for row in rows]


def get_total_points(activity, user):
    return activity.participations.get(user=user).standings.get(is_public=False).points / 100
