import pytest

from judging.models import Solve
from judging.services.queue import claim_next_judgement
from tests.factories.contests import (
    create_judged_submission,
    finish_with_verdict,
    get_total_points,
    join_activity,
    submit_code,
)
from tests.support.pages import build_url


def test_submission_without_contest_id_counts_for_open_homework(
    make_homework, make_problem, student, student_client
):
    problem = make_problem()
    homework = make_homework(problem)
    assert student_client.get(problem.get_absolute_url()).url == build_url(
        "activity-problem", homework, "A"
    )
    create_judged_submission(student, problem, None, "AC")
    assert get_total_points(homework, student) == 100
    assert Solve.objects.filter(user=student).exists()


@pytest.mark.parametrize("judging_time_s", [1, 30])
def test_many_submissions_delay_another_participant_by_at_most_one(
    make_contest, student, classmate, problem, advance_time, judging_time_s
):
    contest = make_contest()
    for user in (student, classmate):
        join_activity(contest, user)
    for _ in range(12):
        submit_code(student, problem, contest)
    for _ in range(4):
        judgement = claim_next_judgement()
        advance_time(seconds=judging_time_s)
        finish_with_verdict(judgement, "TLE")
    rival_submission = submit_code(classmate, problem, contest)
    assert claim_next_judgement().submission == rival_submission
