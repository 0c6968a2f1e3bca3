import io

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from contests.services.activity_problems import set_problem_points
from grading.services.overrides import set_grade_override
from objective.models import PaperSettings
from objective.services.regrades import regrade_paper
from objective.services.scores import override_question_score
from problems.models import Problem
from problems.services.imports import import_problem
from tests.factories.contests import (
    HOUR,
    create_judged_submission,
    get_scoreboard,
    get_standings,
    get_total_points,
    join_activity,
    submit_code,
    submit_paper,
)
from tests.factories.packages import make_zip
from tests.factories.papers import (
    QUESTIONS,
    TRUE_FALSE_QUESTION,
    get_question_ids,
    load_questions,
)
from tests.factories.rejudges import run_and_apply_rejudge
from tests.factories.sum_problem import PARTIAL_CODE
from tests.support.activity_forms import (
    post_settings,
)
from tests.support.pages import build_url, get_html, post_and_get_messages


def test_icpc_penalty_ignores_compile_errors_and_internal_errors(
    make_contest, client, student, classmate, problem, advance_time
):
    contest = make_contest()
    for user in (student, classmate):
        join_activity(contest, user)
    for verdict in ("WA", "CE", "IE", "TLE", "AC", "WA"):
        advance_time(minutes=1, seconds=1)
        create_judged_submission(student, problem, contest, verdict)
    advance_time(minutes=30)
    create_judged_submission(classmate, problem, contest, "AC")
    assert get_standings(client, contest) == [(1, "classmate", 1, 36), (2, "student", 1, 45)]
    assert [row["problems"]["A"]["is_first"] for row in get_scoreboard(client, contest)] == [
        False,
        True,
    ]


def test_ioi_score_sums_best_subtasks_and_ungrouped_cases(
    judge, make_contest, client, student, setter
):
    files = {
        f"{number}.{extension}": f"{number}\n"
        for number in (1, 2, 3)
        for extension in ("in", "out")
    }
    files["init.yml"] = """test_cases:
- {points: 20, batched: [{in: 1.in, out: 1.out}]}
- {points: 30, batched: [{in: 2.in, out: 2.out}]}
- {points: 50, in: 3.in, out: 3.out}
"""
    problem = Problem(title="Echo", owner=setter)
    import_problem(problem, io.BytesIO(make_zip(files)))
    contest = make_contest(problem, scoring_rule="ioi")
    join_activity(contest, student)
    totals = []
    for answer in (1, 2, 3):
        submit_code(student, problem, contest, f"print({answer})")
        judge.run_pending_judgements()
        totals.append(get_scoreboard(client, contest)[0]["points"])
    assert totals == [2000, 5000, 10_000]


@pytest.mark.parametrize(("rule", "expected_points"), [("best", 100), ("last", 50)])
def test_best_and_last_rules_ignore_compile_error(
    judge, make_homework, student, problem, rule, expected_points
):
    homework = make_homework(scoring_rule=rule)
    submit_code(student, problem, homework)
    submit_code(student, problem, homework, PARTIAL_CODE)
    submit_code(student, problem, homework, "def")
    judge.run_pending_judgements()
    assert get_total_points(homework, student) == expected_points


def test_late_penalty_applies_to_each_started_day(
    make_homework, student, classmate, problem, advance_time
):
    homework = make_homework(late_days=2, late_penalty_percent=15)
    advance_time(hours=2, microseconds=-1)
    create_judged_submission(student, problem, homework, "WA", 8000)
    advance_time(microseconds=1)
    create_judged_submission(classmate, problem, homework, "AC")
    advance_time(days=1)
    create_judged_submission(student, problem, homework, "AC")
    assert (get_total_points(homework, student), get_total_points(homework, classmate)) == (80, 85)
    assert [
        participation.standings.get().is_late
        for participation in homework.participations.order_by("user")
    ] == [
        False,
        True,
    ]
    advance_time(days=1)
    with pytest.raises(PermissionDenied, match="is over"):
        submit_code(student, problem, homework)


@pytest.mark.parametrize(
    ("deadline", "expected_hours"), [("2060-11-06T20:00", 49), ("2060-03-13T20:00", 47)]
)
def test_late_penalty_uses_calendar_days_across_dst_change(
    make_homework, teacher_client, student, problem, advance_time, deadline, expected_hours
):
    activity = make_homework(late_days=2, time_zone="America/New_York")
    teacher_client.cookies["zone"] = "America/New_York"
    post_settings(teacher_client, activity, ends_at=deadline)
    assert activity.closes_at - activity.ends_at == expected_hours * HOUR
    advance_time(seconds=(activity.closes_at - HOUR / 2 - timezone.now()).total_seconds())
    create_judged_submission(student, problem, activity, "AC")
    assert get_total_points(activity, student) == 80


def test_score_depends_on_submission_time_not_judging_time(
    judge, make_homework, student, problem, advance_time
):
    homework = make_homework()
    submit_code(student, problem, homework)
    advance_time(days=3)
    judge.run_pending_judgements()
    assert get_total_points(homework, student) == 100


def test_score_follows_regrade_and_question_override(make_homework, student, setter, paper):
    homework = make_homework(paper)
    attempt = submit_paper(student, paper, homework, "A", "AC", False)
    assert get_total_points(homework, student) == 33.33
    load_questions(paper, [*QUESTIONS[:2], TRUE_FALSE_QUESTION | {"answer": [False]}])
    regrade_paper(paper, revision=PaperSettings.for_paper(paper).revision, author=setter)
    assert get_total_points(homework, student) == 66.67
    override_question_score(
        attempt, get_question_ids(paper)[0], percent=100, comment="Fair", author=setter
    )
    assert get_total_points(homework, student) == 100


@pytest.mark.parametrize(
    ("points", "expected_error"), [("40.5", "comment"), (101, "less than or equal to 100")]
)
def test_override_rejects_invalid_input(
    make_homework, teacher_client, student, points, expected_error
):
    homework = make_homework()
    url = build_url("participant-grades", homework, student.pk)
    form = {"activity_problem": homework.activity_problems.get().pk, "points": points}
    assert expected_error in post_and_get_messages(teacher_client, url, form)


def test_override_survives_rejudge_until_removed(
    judge, make_homework, teacher_client, student_client, student, problem
):
    homework = make_homework()
    submit_code(student, problem, homework)
    judge.run_pending_judgements()
    url = build_url("participant-grades", homework, student.pk)
    form = {"activity_problem": homework.activity_problems.get().pk}
    teacher_client.post(url, form | {"points": "40.5", "comment": "No <b>functions</b>"})
    run_and_apply_rejudge(judge)
    assert get_total_points(homework, student) == 40.5
    assert "No &lt;b&gt;functions" in get_html(
        student_client, build_url("activity-detail", homework)
    )
    teacher_client.post(url, form)
    assert get_total_points(homework, student) == 100


def test_override_scales_with_problem_points(make_homework, teacher_client, student, setter):
    homework = make_homework()
    activity_problem = homework.activity_problems.get()
    set_grade_override(
        homework.participations.get(user=student),
        activity_problem,
        points=8000,
        comment="So",
        author=setter,
    )
    for max_points, expected_points in [(0, 0), (250, 200), (10, 8)]:
        set_problem_points(activity_problem, max_points, author=setter)
        assert get_total_points(homework, student) == expected_points
    assert 'value="8"' in get_html(
        teacher_client, build_url("participant-grades", homework, student.pk)
    )


def test_icpc_override_sets_solve_and_is_hidden_by_freeze(
    make_contest, student, classmate, setter, problem, advance_time
):
    contest = make_contest(freeze_at=timezone.now() + HOUR)
    penalized, compensated, activity_problem = (
        join_activity(contest, student),
        join_activity(contest, classmate),
        contest.activity_problems.get(),
    )

    def list_totals(participation):
        return list(
            participation.standings.order_by("is_public").values_list("ranking_score", "penalty")
        )

    create_judged_submission(student, problem, contest, "AC")
    for _ in range(2):
        advance_time(minutes=5)
        create_judged_submission(classmate, problem, contest, "WA")
    set_grade_override(penalized, activity_problem, points=0, comment="Copied", author=setter)
    assert list_totals(penalized) == [(0, 0), (0, 0)]
    advance_time(hours=1)
    set_grade_override(
        compensated, activity_problem, points=10_000, comment="Our test was wrong", author=setter
    )
    assert list_totals(compensated) == [(1, 30), (0, 0)]


def test_internal_errors_are_counted_for_staff(make_homework, teacher_client, student, problem):
    homework = make_homework(has_scoreboard=True)
    for verdict in ("IE", "CE", "IE"):
        create_judged_submission(student, problem, homework, verdict)
    assert "2 submissions ended with an internal error" in get_html(
        teacher_client, build_url("activity-grades", homework)
    )
