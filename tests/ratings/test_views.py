import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.models import User
from contests.services.deadlines import process_all_deadlines
from ratings.models import RatedContest, Rating, RatingChange
from ratings.services.ratings import recompute_ratings_if_stale
from tests.factories.contests import create_judged_submission, join_activity
from tests.support.pages import build_url, get_html, post_and_get_messages


def get_profile_url(name):
    return reverse("user-profile", args=[name])


def test_profile_shows_only_public_data(
    client, make_client, make_contest, make_exam, course, make_problem, student, admin
):
    course.enrollments.filter(user=student).update(name="Real Name", student_number="20260042")
    User.objects.filter(pk=student.pk).update(first_name="Real Name", email="real@example.com")
    create_judged_submission(student, make_problem(title="Public problem"), None, "AC")
    create_judged_submission(
        student, make_problem(title="Private", visibility="private", owner=student), None, "AC"
    )
    for title, make_activity in (("Frozen", make_contest), ("Sealed", make_exam)):
        problem = make_problem(title=title)
        join_activity(activity := make_activity(problem), student)
        create_judged_submission(student, problem, activity, "AC")
    for viewer in (client, make_client(admin)):
        html = get_html(viewer, get_profile_url("student"))
        assert "Public problem" in html
        for secret in ("Private", "Frozen", "Sealed", "Algorithms", "Real", "real@", "20260042"):
            assert secret not in html


def test_profile_is_identical_for_empty_and_unknown_account(client, student):
    known_html, unknown_html = (
        get_html(client, get_profile_url(name)) for name in ("student", "nobody")
    )
    assert known_html.replace("student", "nobody") == unknown_html


@pytest.mark.parametrize("name", ["two words", "a/b", "x" * 151, "a\0b"])
def test_profile_returns_404_for_invalid_username(client, db, name):
    assert client.get(get_profile_url(name)).status_code == 404


def test_pages_reflect_contest_being_rated_and_unpublished(
    client, make_client, make_contest, setter, admin, student, classmate, problem, advance_time
):
    activity = make_contest(title="Round <1>")
    rating_url = build_url("contest-rating", activity)
    assert "Only an admin" in post_and_get_messages(
        make_client(setter), rating_url, {"action": "rate"}
    )
    assert "is not rated" in get_html(client, rating_url)
    assert rating_url not in get_html(client, build_url("activity-detail", activity))
    make_client(admin).post(rating_url, {"action": "rate"})
    assert rating_url in get_html(client, build_url("activity-detail", activity))
    assert "Round &lt;1&gt;" in get_html(client, "/ratings/")
    for user, verdict in ((student, "AC"), (classmate, "WA")):
        join_activity(activity, user)
        create_judged_submission(user, problem, activity, verdict)
    advance_time(hours=3)
    process_all_deadlines()
    recompute_ratings_if_stale()
    delta_text = f"+{Rating.objects.get(user=student).value - 1500}"
    assert delta_text in get_html(client, rating_url)
    assert delta_text in (profile_html := get_html(client, get_profile_url("student")))
    assert "<title>Round &lt;1&gt;: " in profile_html
    activity.is_published = False
    activity.save(update_fields=["is_published"])
    assert "Round" not in get_html(client, get_profile_url("student"))


def test_rating_pages_have_constant_query_count_and_share_tied_ranks(client, make_contest, student):
    def count_queries(*paths):
        with CaptureQueriesContext(connection) as queries:
            for path in paths:
                get_html(client, path)
        return len(queries)

    def rate_and_count_queries(users):
        activity = make_contest()
        activity.is_finalized = True
        activity.save(update_fields=["is_finalized"])
        RatedContest.objects.create(activity=activity)
        RatingChange.objects.bulk_create(
            RatingChange(activity=activity, user=user, rank=1, old_rating=1500, new_rating=1600)
            for user in users
        )
        rows = (Rating(user=user, value=1600, peak=1600, contest_count=1) for user in users)
        Rating.objects.bulk_create(rows, ignore_conflicts=True)
        return count_queries(
            "/ratings/", get_profile_url("student"), build_url("contest-rating", activity)
        )

    expected_query_count = rate_and_count_queries([student])
    other_users = User.objects.bulk_create(User(username=f"user{number}") for number in range(60))
    assert rate_and_count_queries([student, *other_users]) == expected_query_count
    assert {rank for rank, _ in client.get("/ratings/?page=2").context["rows"]} == {1}
