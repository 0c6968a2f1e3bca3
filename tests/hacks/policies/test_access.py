"""Who may read whose code, and who sees which hacks."""

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from contests.services.deadlines import process_deadlines
from contests.services.participations import start_virtual_participation
from contests.services.scheduling import set_finalized
from hacks.models import ContestHackSettings, Hack, PracticeHackSettings
from hacks.policies.access import ContestHackPolicy
from judging.models import Submission
from tests.factories.contests import (
    DAY,
    HOUR,
    create_activity,
    create_judged_submission,
    get_total_points,
    join_activity,
    submit_code,
)
from tests.factories.hacks import HACKABLE_SOLUTION, create_hack
from tests.support.pages import build_url, get_html


@pytest.fixture
def can_read_code(make_client):
    """Return whether `user` can read the code of `target`, in practice or in `activity`."""

    def is_code_visible(user, target, activity=None):
        paths = [f"{target.problem.get_absolute_url()}hacks/solutions/{target.pk}/"]
        paths += (
            [build_url("contest-hack-target-detail", activity, "A", target.pk)] if activity else []
        )
        return any("Xylophone" in make_client(user).get(path, follow=True).text for path in paths)

    return is_code_visible


@pytest.fixture
def create_contest_with_target(make_contest, problem, student, classmate, make_client, setter):
    def create_contest(hack_settings, **settings):
        activity = make_contest(**{"scoring_rule": "icpc", "has_scoreboard": True} | settings)
        make_client(setter).post(
            build_url("contest-hack-list", activity), {"hours_after_contest": 0} | hack_settings
        )
        for user in (student, classmate):
            join_activity(activity, user)
        create_judged_submission(student, problem, activity, "AC")
        return activity, create_judged_submission(
            classmate, problem, activity, "AC", code=HACKABLE_SOLUTION
        )

    return create_contest


def test_practice_code_is_visible_only_to_solvers_after_setter_enables_hacks(
    problem, can_read_code, student, classmate, setter, other_setter, make_client
):
    PracticeHackSettings.objects.all().delete()
    target = create_judged_submission(classmate, problem, None, "AC", code=HACKABLE_SOLUTION)
    manage_url = f"{problem.get_absolute_url()}hacks/manage/"
    assert make_client(other_setter).post(manage_url, {"action": "enable"}).status_code == 403
    assert not can_read_code(classmate, target)
    assert "/hacks/" not in get_html(make_client(student), problem.get_absolute_url())
    make_client(setter).post(manage_url, {"action": "enable"})
    assert "/hacks/" in get_html(make_client(student), problem.get_absolute_url())
    assert not any(can_read_code(user, target) for user in (None, student, other_setter))
    create_judged_submission(student, problem, None, "AC")
    assert can_read_code(student, target)
    assert not can_read_code(
        student, create_judged_submission(setter, problem, None, "AC", code=HACKABLE_SOLUTION)
    )
    assert not can_read_code(
        student, create_judged_submission(classmate, problem, None, "WA", code=HACKABLE_SOLUTION)
    )


@pytest.mark.parametrize("kind", ["homework", "exam", "contest"])
def test_activity_pauses_practice_hacks_and_hides_its_submissions(
    kind,
    problem,
    course,
    can_read_code,
    student,
    classmate,
    setter,
    make_user,
    advance_time,
    make_client,
):
    outsider = make_user("outsider")
    create_judged_submission(outsider, problem, None, "AC")
    practice = create_judged_submission(classmate, problem, None, "AC", code=HACKABLE_SOLUTION)
    hack = create_hack(outsider, practice)
    times = {"starts_at": timezone.now() + HOUR, "has_scoreboard": True}
    activity = create_activity(kind, course, [problem], author=setter, **times)
    if kind != "contest":
        ContestHackSettings.objects.create(
            activity=activity, is_enabled_during_contest=True, hours_after_contest=24
        )
    assert not can_read_code(outsider, practice)
    assert make_client(outsider).get(hack.get_absolute_url()).status_code == 404
    advance_time(hours=1)
    for user in (student, classmate):
        join_activity(activity, user)
        activity_submission = create_judged_submission(
            user, problem, activity, "AC", code=HACKABLE_SOLUTION
        )
    assert not can_read_code(student, practice, activity)
    assert not can_read_code(student, activity_submission, activity)
    advance_time(hours=2)
    assert not can_read_code(student, practice)
    set_finalized(activity, True)
    assert can_read_code(student, practice)
    assert not can_read_code(student, activity_submission, activity)


def test_contest_hack_requires_lock_and_updates_scoreboard(
    create_contest_with_target,
    can_read_code,
    judge_hack,
    problem,
    student,
    classmate,
    make_user,
    make_client,
    advance_time,
):
    activity, target = create_contest_with_target({"is_enabled_during_contest": "on"})
    non_solver, lock_url = make_user("idler"), build_url("contest-hack-target-list", activity, "A")
    join_activity(activity, non_solver)
    make_client(non_solver).post(lock_url)
    assert not any(can_read_code(user, target, activity) for user in (student, non_solver, None))
    for user in (student, classmate):
        make_client(user).post(lock_url)
    assert can_read_code(student, target, activity)
    assert not can_read_code(classmate, target, activity)
    with pytest.raises(PermissionDenied, match="You locked"):
        submit_code(student, problem)
    assert Submission.objects.filter(user=student).count() == 1

    successful_hack = judge_hack(
        target,
        b"-777 9",
        policy=ContestHackPolicy.from_activity_problem(activity.activity_problems.get()),
    )
    assert (get_total_points(activity, student), get_total_points(activity, classmate)) == (100, 0)
    assert "Top hackers" in get_html(
        make_client(non_solver), build_url("contest-hack-list", activity)
    )

    def can_view_input(user):
        is_downloadable = (
            make_client(user).get(build_url("hack-input", successful_hack)).status_code == 200
        )
        assert is_downloadable == (
            "-777 9" in get_html(make_client(user), successful_hack.get_absolute_url())
        )
        return is_downloadable

    assert list(map(can_view_input, (student, classmate, non_solver))) == [True, False, False]
    assert "-777 9" not in get_html(make_client(classmate), target.get_absolute_url())
    assert (
        make_client(student)
        .post(build_url("hack-moderate", successful_hack), {"action": "annul"})
        .status_code
        == 403
    )
    advance_time(hours=3)
    process_deadlines(activity)
    assert list(map(can_view_input, (student, classmate, non_solver))) == [True, True, False]


def test_frozen_scoreboard_closes_hacks_until_release(
    create_contest_with_target,
    can_read_code,
    student,
    make_user,
    make_client,
    advance_time,
    problem,
):
    hack_settings = {"is_enabled_during_contest": "on", "hours_after_contest": 12}
    activity, target = create_contest_with_target(hack_settings, freeze_at=timezone.now() + HOUR)
    make_client(student).post(build_url("contest-hack-target-list", activity, "A"))
    assert can_read_code(student, target, activity)
    for hours in (1, 2):
        advance_time(hours=hours)
        assert not can_read_code(student, target, activity)
    activity.refresh_from_db()
    set_finalized(activity, True)
    assert can_read_code(student, target, activity)

    outsider = make_user("visitor")
    assert not can_read_code(outsider, target, activity)
    create_judged_submission(outsider, problem, None, "AC")
    assert can_read_code(outsider, target, activity)
    start_virtual_participation(activity, outsider)
    assert not can_read_code(outsider, target, activity)
    advance_time(hours=11)
    assert not can_read_code(student, target, activity)


@pytest.mark.parametrize(
    "restriction", [{"shows_verdicts": False}, {"has_scoreboard": False}, {"duration_minutes": 30}]
)
def test_contest_rejects_live_hacks_when_results_are_hidden(
    create_contest_with_target, can_read_code, student, restriction
):
    activity, target = create_contest_with_target(
        {"is_enabled_during_contest": "on"}, **restriction
    )
    assert not ContestHackSettings.objects.exists()
    ContestHackSettings.objects.create(activity=activity, is_enabled_during_contest=True)
    assert (
        ContestHackPolicy.from_activity_problem(
            activity.activity_problems.get()
        ).get_lockable_participation(student)
        is None
    )
    assert not can_read_code(student, target, activity)


def test_upcoming_activity_closes_hacks_of_past_contest(
    create_contest_with_target, make_homework, can_read_code, student, advance_time
):
    activity, target = create_contest_with_target({"hours_after_contest": 12})
    assert not can_read_code(student, target, activity)
    advance_time(hours=2)
    assert can_read_code(student, target, activity)
    make_homework(starts_at=timezone.now() + DAY, ends_at=timezone.now() + 2 * DAY, publish=False)
    assert not can_read_code(student, target, activity)


def test_third_party_problem_closes_hacks_when_made_private(
    create_contest_with_target, can_read_code, student, problem, advance_time
):
    activity, target = create_contest_with_target({"hours_after_contest": 12})
    activity.activity_problems.update(is_third_party=True)
    advance_time(hours=2)
    assert can_read_code(student, target, activity)
    problem.visibility = "private"
    problem.save()
    assert not can_read_code(student, target, activity)


def test_exam_closes_hacks_of_unrelated_problems(
    problem, make_problem, course, can_read_code, student, classmate, setter
):
    create_judged_submission(student, problem, None, "AC")
    target = create_judged_submission(classmate, problem, None, "AC", code=HACKABLE_SOLUTION)
    join_activity(create_activity("exam", course, [make_problem()], author=setter), student)
    assert not can_read_code(student, target)


def test_hack_lists_use_constant_query_count(problem, student, classmate, make_client):
    create_judged_submission(student, problem, None, "AC")
    client, query_counts = make_client(student), []
    for _ in range(2):
        for _ in range(3):
            target = create_judged_submission(classmate, problem, None, "AC")
            Hack.objects.create(user=student, target=target, problem=problem)
        with CaptureQueriesContext(connection) as queries:
            for page in ("hacks/", "hacks/solutions/"):
                assert "classmate" in get_html(client, problem.get_absolute_url() + page)
        query_counts.append(len(queries))
    assert query_counts[0] == query_counts[1]
