"""Which users can read posts and editorials, and when."""

import pytest
from django.utils import timezone

from contests.services.activities import release_results
from contests.services.deadlines import process_deadlines
from contests.services.participations import register_participant, start_virtual_participation
from discussion.models import Post
from discussion.policies.access import DiscussionPolicy
from objective.services.attempts import record_attempt_view
from tests.factories.contests import HOUR, create_activity, create_judged_submission, join_activity
from tests.factories.discussion import (
    SPOILER_TEXT,
    add_post,
    fetch_discussion_pages,
    get_discussion_url,
    publish_editorial,
    send_post_action,
)
from tests.factories.papers import CORRECT_ANSWERS, submit_answers, update_paper_settings
from tests.support.pages import get_html


def is_closed(user, problem):
    return DiscussionPolicy(user, problem).is_closed


def test_spoilers_are_hidden_until_problem_is_solved(
    make_client, student, classmate, setter, problem
):
    spoiler = add_post(classmate, problem, f"1 {SPOILER_TEXT}", is_spoiler=True)
    reply = add_post(setter, problem, f"2 {SPOILER_TEXT}", to=spoiler)
    code = add_post(classmate, problem, f"Why?\n\n    3 {SPOILER_TEXT}")
    publish_editorial(problem, f"4 {SPOILER_TEXT}")
    student_client = make_client(student)
    create_judged_submission(student, problem, None, "WA")
    assert SPOILER_TEXT not in (
        pages := fetch_discussion_pages(student_client, problem, spoiler, reply, code)
    )
    assert "Why?" in pages
    assert student_client.post(spoiler.get_absolute_url(), {"text": "Me too"}).status_code == 400
    author_pages = fetch_discussion_pages(make_client(classmate), problem, spoiler)
    assert [f"{number} {SPOILER_TEXT}" in author_pages for number in range(1, 5)] == [
        True,
        True,
        True,
        False,
    ]
    create_judged_submission(student, problem, None, "AC")
    pages = fetch_discussion_pages(student_client, problem, spoiler)
    assert all(f"{number} {SPOILER_TEXT}" in pages for number in range(1, 5))


def test_spoilers_stay_hidden_until_exam_results_are_released(
    make_client, make_exam, student, setter, problem, advance_time
):
    publish_editorial(problem)
    join_activity(activity := make_exam(problem), student)
    create_judged_submission(student, problem, activity, "AC")
    advance_time(hours=3)
    assert "Hidden until" in get_html(
        make_client(student), get_discussion_url(problem, "editorial-detail")
    )
    release_results(activity, author=setter)
    assert SPOILER_TEXT in get_html(
        make_client(student), get_discussion_url(problem, "editorial-detail")
    )


def test_paper_posts_are_hidden_until_answer_key_is_seen(
    make_client, make_paper, student, classmate
):
    paper = make_paper()
    post = add_post(classmate, paper)
    publish_editorial(paper, is_spoiler=False)
    update_paper_settings(paper, key_release="withheld")
    attempt = submit_answers(student, paper, *CORRECT_ANSWERS)
    assert SPOILER_TEXT not in fetch_discussion_pages(make_client(student), paper, post)
    update_paper_settings(paper, key_release="at_once")
    # The student has not seen the key yet, so another attempt would still count.
    assert SPOILER_TEXT not in fetch_discussion_pages(make_client(student), paper, post)
    record_attempt_view(student, attempt)
    assert SPOILER_TEXT in get_html(make_client(student), get_discussion_url(paper))
    assert SPOILER_TEXT in get_html(
        make_client(student), get_discussion_url(paper, "editorial-detail")
    )


def test_discussion_returns_404_for_private_problem(make_client, make_problem, setter, student):
    problem = make_problem(visibility="private")
    post, student_client = add_post(setter, problem), make_client(student)
    for path in (
        get_discussion_url(problem),
        get_discussion_url(problem, "editorial-detail"),
        post.get_absolute_url(),
    ):
        assert student_client.get(path).status_code == 404
        assert "login" in make_client(None).get(path).url
    assert student_client.post(post.get_absolute_url(), {"text": "Hello"}).status_code == 404


def test_discussion_is_closed_only_while_contest_runs(
    make_client, make_contest, student, setter, problem, advance_time
):
    post, student_client = add_post(student, problem), make_client(student)
    publish_editorial(problem, is_spoiler=False)
    make_contest(publish=False)
    activity = make_contest(starts_at=timezone.now() + HOUR)
    register_participant(activity, student)
    assert SPOILER_TEXT in get_html(student_client, get_discussion_url(problem))
    assert "running" not in get_html(make_client(setter), get_discussion_url(problem))
    advance_time(minutes=61)
    assert SPOILER_TEXT not in fetch_discussion_pages(student_client, problem, post)
    for path in (
        get_discussion_url(problem),
        post.get_absolute_url(),
        f"{post.get_absolute_url()}edit/",
    ):
        response = student_client.post(path, {"text": "A hint"})
        assert (response.status_code, b"A hint" in response.content) == (403, True)
    assert send_post_action(student_client, post, "delete").status_code == 403
    assert Post.objects.get().text == SPOILER_TEXT
    assert SPOILER_TEXT in get_html(make_client(setter), get_discussion_url(problem))
    advance_time(hours=1)
    assert SPOILER_TEXT in get_html(student_client, get_discussion_url(problem, "editorial-detail"))


@pytest.mark.parametrize("kind", ["homework", "exam", "contest"])
def test_discussion_is_closed_to_outsiders_except_for_homework(
    kind, make_client, course, make_user, setter, problem
):
    post = add_post(setter, problem)
    publish_editorial(problem, is_spoiler=False)
    create_activity(kind, course, [problem], author=setter)
    assert SPOILER_TEXT not in fetch_discussion_pages(make_client(None), problem, post)
    assert (
        SPOILER_TEXT in fetch_discussion_pages(make_client(make_user("second")), problem, post)
    ) == (kind == "homework")


def test_all_discussions_are_closed_until_user_starts_running_exam(
    make_exam, make_problem, student, advance_time
):
    exam_problem, other_problem = make_problem(), make_problem()
    make_exam(exam_problem, starts_at=timezone.now() + HOUR)
    assert (is_closed(student, exam_problem), is_closed(student, other_problem)) == (False, False)
    advance_time(minutes=61)
    assert (is_closed(student, exam_problem), is_closed(student, other_problem)) == (True, True)
    advance_time(hours=1)
    assert (is_closed(student, exam_problem), is_closed(student, other_problem)) == (False, False)


def test_homework_closes_discussion_for_course_until_solved(
    make_homework, make_user, student, problem
):
    outsider = make_user("outsider")
    activity = make_homework(problem)
    assert (is_closed(student, problem), is_closed(outsider, problem)) == (True, False)
    create_judged_submission(student, problem, activity, "AC")
    assert not is_closed(student, problem)


def test_discussion_stays_closed_when_homework_hides_verdicts(make_homework, student, problem):
    create_judged_submission(student, problem, make_homework(problem, shows_verdicts=False), "AC")
    assert is_closed(student, problem)


def test_virtual_participation_closes_discussion_for_participant_only(
    make_contest, student, classmate, problem, advance_time
):
    activity = make_contest()
    advance_time(hours=3)
    process_deadlines(activity)
    start_virtual_participation(activity, student)
    create_judged_submission(student, problem, activity, "AC")
    assert (is_closed(student, problem), is_closed(classmate, problem)) == (True, False)
