"""A roster account uses every feature, and only its teachers and admins can find its number."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.services.public_names import set_public_name
from contests.services.clarifications import answer_question, create_question
from contests.services.deadlines import process_deadlines
from contests.services.participation_overrides import set_withdrawn
from courses.services.courses import create_course
from courses.services.enrollments import join_course
from discussion.models import Mute
from hacks.models import ContestHackSettings
from hacks.policies.access import ContestHackPolicy
from objective.services.scores import override_question_score
from problems.models import Problem
from ratings.models import RatedContest, Rating
from ratings.services.ratings import recompute_ratings_if_stale
from tests.contests.conftest import advance_time, make_contest
from tests.factories.contests import DAY, create_activity, create_judged_submission, join_activity
from tests.factories.discussion import add_post, send_post_action
from tests.factories.hacks import HACKABLE_SOLUTION, create_hack
from tests.factories.papers import CORRECT_ANSWERS, get_question_ids, submit_answers
from tests.factories.rejudges import create_rejudge
from tests.hacks.conftest import create_hackable_problem
from tests.objective.conftest import make_paper
from tests.support.batch_jobs import finish_pending_jobs
from tests.support.pages import build_url
from tests.support.rosters import upload_roster
from tests.support.routes import list_urls

__all__ = ["advance_time", "create_hackable_problem", "make_contest", "make_paper"]

STUDENT_NUMBER, REAL_NAME, PUBLIC_NAME = "20264242", "Quintessa", "nightowl"
UNUSED_NUMBER = "20264243"


@pytest.fixture
def course(other_setter, make_client, classmate):
    """`other_setter` teaches it. `setter` owns the problems and is unrelated to the course."""
    course = create_course("Algorithms", teacher=other_setter)
    upload_roster(
        make_client(other_setter), course, f"Student number,Name\n{STUDENT_NUMBER},{REAL_NAME}\n"
    )
    join_course(classmate, course.join_code)
    return course


@pytest.fixture
def roster_user(course):
    return User.objects.get(username=STUDENT_NUMBER)


@pytest.fixture
def problem(create_hackable_problem):
    return create_hackable_problem()


@pytest.fixture
def practice_data(roster_user, student, setter, problem, make_paper, judge, make_client):
    own_solution = create_judged_submission(
        roster_user, problem, None, "AC", code=HACKABLE_SOLUTION
    )
    other_solution = create_judged_submission(student, problem, None, "AC")
    create_hack(student, own_solution, b"4 9")
    create_hack(roster_user, other_solution, b"4 9")
    judge.run_pending_judgements()
    thread = add_post(roster_user, problem)
    send_post_action(
        make_client(roster_user), add_post(student, problem, to=thread), "report", reason="Rude"
    )
    Mute.objects.create(user=roster_user, problem=problem, expires_at=timezone.now() + DAY)
    paper = make_paper()
    attempt = submit_answers(roster_user, paper, *CORRECT_ANSWERS)
    override_question_score(
        attempt, get_question_ids(paper)[0], percent=50, comment="Half", author=setter
    )
    Problem.objects.create(title="Own", owner=roster_user, visibility="public")


@pytest.fixture
def public_contest(
    roster_user, student, setter, create_hackable_problem, make_contest, judge, advance_time
):
    problem = create_hackable_problem()
    activity = make_contest(problem, has_scoreboard=True)
    RatedContest.objects.create(activity=activity)
    ContestHackSettings.objects.create(activity=activity, hours_after_contest=24)
    participation = join_activity(activity, roster_user)
    join_activity(activity, student)
    create_judged_submission(roster_user, problem, activity, "AC", code=HACKABLE_SOLUTION)
    target = create_judged_submission(student, problem, activity, "AC", code=HACKABLE_SOLUTION)
    create_question(participation, "Why?", None)
    answer_question(activity.clarifications.get(), "So.", is_public=True)
    for is_withdrawn in (True, False):
        set_withdrawn(participation, is_withdrawn, author=setter)
    advance_time(hours=3)
    process_deadlines(activity)
    finish_pending_jobs()
    activity.refresh_from_db()
    create_hack(
        roster_user,
        target,
        policy=ContestHackPolicy.from_activity_problem(activity.activity_problems.get()),
    )
    judge.run_pending_judgements()
    recompute_ratings_if_stale()
    assert Rating.objects.filter(user=roster_user).exists()
    return activity


@pytest.fixture
def course_contest(course, roster_user, other_setter, make_problem):
    problem = make_problem()
    activity = create_activity(
        "contest", course, [problem], author=other_setter, has_scoreboard=True
    )
    join_activity(activity, roster_user)
    create_judged_submission(roster_user, problem, activity, "AC")
    return activity


def find_urls_containing(client, urls, texts):
    urls_by_text = {text: set() for text in texts}
    for url in urls:
        response = client.get(url)
        assert response.status_code < 500 or url == "/health", url
        content = f"{response.headers}{response.getvalue().decode(errors='replace')}"
        for text in texts:
            if text in content:
                urls_by_text[text].add(url)
    return urls_by_text


@pytest.mark.long
@pytest.mark.parametrize("public_name", [None, PUBLIC_NAME])
def test_get_routes_hide_student_number_from_unrelated_viewers(
    practice_data,
    public_contest,
    course_contest,
    roster_user,
    student,
    classmate,
    setter,
    make_client,
    public_name,
):
    create_rejudge(roster_user.submissions.filter(problem__owner=setter))
    set_public_name(roster_user, public_name)
    urls = list_urls()
    site_urls = [url for url in urls if not url.startswith("/admin/")]
    admin_url_by_route = {url.translate(str.maketrans("", "", "0123456789")): url for url in urls}
    for viewer in (None, student, classmate, setter):
        # The admin redirects non-staff users for any object, so one URL per route suffices.
        viewer_urls = urls if viewer == setter else {*site_urls, *admin_url_by_route.values()}
        urls_by_text = find_urls_containing(
            make_client(viewer), viewer_urls, [STUDENT_NUMBER, REAL_NAME, PUBLIC_NAME]
        )
        assert (urls_by_text[STUDENT_NUMBER], urls_by_text[REAL_NAME]) == (set(), set()), viewer
        expected_urls = {
            "/ranking/",
            "/ratings/",
            build_url("activity-scoreboard", public_contest),
            f"/users/@{PUBLIC_NAME}/",
        }
        assert (
            urls_by_text[PUBLIC_NAME] >= expected_urls
            if public_name
            else not urls_by_text[PUBLIC_NAME]
        )


def test_teacher_and_admin_see_student_number(
    practice_data, course_contest, course, problem, other_setter, admin, make_client
):
    urls = {
        build_url("enrollment-list", course),
        *(
            build_url(name, course_contest)
            for name in ("activity-scoreboard", "activity-grades", "activity-submission-list")
        ),
        *(f"{problem.get_absolute_url()}{tab}/" for tab in ("hacks", "discussion")),
    }
    for viewer in (other_setter, admin):
        assert find_urls_containing(make_client(viewer), urls, [STUDENT_NUMBER]) == {
            STUDENT_NUMBER: urls
        }
    assert STUDENT_NUMBER in make_client(admin).get("/admin/judging/submission/").text


def test_projected_scoreboard_hides_student_number(course_contest, other_setter, make_client):
    page = (
        make_client(other_setter)
        .get(build_url("activity-scoreboard", course_contest) + "?public")
        .text
    )
    assert (STUDENT_NUMBER in page, "Anonymous" in page) == (False, True)


def test_search_by_number_matches_search_by_unused_number(
    practice_data, public_contest, problem, roster_user, student, setter, make_client
):
    set_public_name(roster_user, PUBLIC_NAME)
    paper = Problem.objects.get(title="Quiz")
    searches = [
        (None, "/users/@{}/"),
        (student, f"{problem.get_absolute_url()}hacks/solutions/?who={{}}"),
        (setter, build_url("activity-submission-list", public_contest) + "?user={}"),
        (setter, build_url("activity-grades", public_contest) + "?q={}"),
        *(
            (setter, f"/admin/objective/paper/{paper.pk}/{tab}/?q={{}}")
            for tab in ("attempts", "results")
        ),
        *(
            (setter, f"/admin/{name}/?q={{}}")
            for name in ("judging/submission", "discussion/post", "discussion/mute")
        ),
    ]
    for viewer, url in searches:
        client = make_client(viewer)
        used_link_count, unused_link_count, public_link_count = (
            client.get(url.format(name)).text.count("<a ")
            for name in (STUDENT_NUMBER, UNUSED_NUMBER, PUBLIC_NAME)
        )
        assert used_link_count == unused_link_count < public_link_count, url


def test_rankings_follow_public_name(roster_user, problem, client):
    create_judged_submission(roster_user, problem, None, "AC")
    for public_name, row_count in ((None, 0), (PUBLIC_NAME, 1), (None, 0)):
        set_public_name(roster_user, public_name)
        for url in ("/ranking/", f"{problem.get_absolute_url()}fastest/"):
            assert len(client.get(url).context["page"]) == row_count


@pytest.mark.parametrize("tab", ["discussion", "hacks"])
def test_list_query_count_is_unchanged_by_private_usernames(
    practice_data, problem, student, make_client, tab
):
    def count_queries():
        client = make_client(student)
        with CaptureQueriesContext(connection) as queries:
            client.get(f"{problem.get_absolute_url()}{tab}/")
        return len(queries)

    count_with_private_username = count_queries()
    User.objects.filter(username=STUDENT_NUMBER).update(
        has_private_username=False, public_name=STUDENT_NUMBER
    )
    assert count_queries() == count_with_private_username
