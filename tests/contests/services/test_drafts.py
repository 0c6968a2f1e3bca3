import random
from datetime import timedelta

import pytest
from django.utils import timezone

from contests.services.activities import save_activity
from contests.services.activity_problems import move_problem_up
from contests.services.deadlines import process_all_deadlines
from contests.services.draft_history import MAX_EARLIER_REVISION_COUNT, MAX_STALE_REVISION_COUNT
from contests.services.participations import finish_participation
from tests.factories.contests import (
    join_activity,
)
from tests.support.autosave import post_draft, post_editor_code
from tests.support.pages import build_url, get_html


@pytest.fixture
def participation(make_exam, student):
    return join_activity(make_exam(), student)


@pytest.fixture
def save(student_client, participation, advance_time):
    def post_after_delay(code, **fields):
        advance_time(seconds=5)
        return post_draft(student_client, participation.activity, code, **fields)

    return post_after_delay


def test_save_draft_returns_newer_code_when_base_is_stale(save, participation):
    save("first")
    assert save("newer", edit_id="b", base_revision=1)["X-Draft-Revision"] == "2"
    response = save("stale", edit_id="c", base_revision=1)
    assert (response.status_code, response.json()["code"]) == (409, "newer")
    assert participation.drafts.get().code == "newer"


def test_save_draft_rejects_old_edit_after_another_browser_saved(save, participation):
    save("first")
    save("newer", edit_id="b", base_revision=1)
    assert save("first, continued", sequence=9).status_code == 409


def test_save_draft_adds_no_revision_when_request_is_repeated(save):
    assert [save("code")["X-Draft-Revision"] for _ in range(2)] == ["1", "1"]


def test_save_draft_is_not_throttled_just_before_deadline(
    student_client, participation, advance_time
):
    advance_time(hours=2, seconds=-1)
    for sequence in (1, 2):
        response = post_draft(
            student_client, participation.activity, str(sequence), sequence=sequence
        )
        assert response.status_code == 204


def test_save_draft_follows_problem_id_after_problems_are_reordered(save, participation):
    activity_problem = participation.activity.activity_problems.get(label="A")
    move_problem_up(participation.activity.activity_problems.get(label="B"))
    save("code", item_id=activity_problem.pk)
    assert participation.drafts.get().activity_problem == activity_problem


def test_save_draft_rejects_page_of_another_account(save, classmate):
    assert save("code", user_id=classmate.pk).status_code == 403


@pytest.mark.parametrize(
    "fields", [{"sequence": 2**40}, {"edited_at": "nan"}, {"edit_id": "x" * 33}, {"item_id": "A"}]
)
def test_save_draft_rejects_invalid_field(save, fields):
    assert save("code", **fields).status_code == 400


def test_draft_history_is_bounded_and_keeps_both_ends(save, participation):
    for number in range(1, 61):
        save(f"revision {number}", sequence=number)
    for number in range(15):
        save(f"stale {number}", edit_id=f"stale-{number}")
    revisions = participation.drafts.get().revisions
    numbers = set(revisions.exclude(number=None).values_list("number", flat=True))
    assert len(numbers) == MAX_EARLIER_REVISION_COUNT
    assert numbers >= {1, 55, 56, 57, 58, 59}
    assert revisions.filter(number=None).count() == MAX_STALE_REVISION_COUNT


def test_draft_history_page_shows_staff_every_text_escaped(
    save, participation, teacher_client, student_client, student, advance_time
):
    save("<b>earlier")
    save("current", sequence=2)
    save("stale text", edit_id="b")
    advance_time(hours=2)
    url = build_url("activity-draft-history", participation.activity, student.pk)
    page = get_html(teacher_client, url)
    assert all(code in page for code in ("&lt;b&gt;earlier", "current", "stale text"))
    assert student_client.get(url).status_code == 403


def test_auto_submission_uses_earlier_revision_when_deadline_moves_back(
    save, participation, setter
):
    save("in time")
    save("too late", sequence=2)
    participation.activity.ends_at = timezone.now() - timedelta(seconds=1)
    save_activity(participation.activity, author=setter)
    process_all_deadlines()
    assert participation.activity_submissions.get().submission.code == "in time"


@pytest.mark.parametrize("seed", range(5))
def test_save_draft_ends_with_last_text_in_any_commit_order(save, participation, seed):
    sequences = [*range(1, 7), 2, 6]
    random.Random(seed).shuffle(sequences)
    for sequence in sequences:
        save(f"text {sequence}", sequence=sequence)
    assert participation.drafts.get().code == "text 6"


def test_save_draft_returns_404_before_start(make_exam, student_client):
    assert post_editor_code(student_client, make_exam(), "early = 1") == 404


def test_save_draft_returns_429_when_repeated_too_soon(participation, student_client):
    statuses = [post_editor_code(student_client, participation.activity, "x = 1") for _ in range(2)]
    assert statuses == [204, 429]


@pytest.mark.parametrize(("code_length", "language"), [(10**6, "python3"), (1, "klingon")])
def test_save_draft_returns_400_for_invalid_solution(
    participation, student_client, code_length, language
):
    assert (
        post_editor_code(student_client, participation.activity, "x" * code_length, language) == 400
    )


def test_problem_page_restores_saved_draft(participation, student_client):
    post_editor_code(student_client, participation.activity, "half_done = 1")
    url = build_url("activity-problem", participation.activity, "A")
    assert "half_done" in get_html(student_client, url)


def test_finish_submits_draft_and_rejects_later_saves(participation, student_client, advance_time):
    post_editor_code(student_client, participation.activity, "half_done = 1")
    advance_time(seconds=1)
    finish_participation(participation)
    assert participation.activity_submissions.get().submission.code == "half_done = 1"
    assert post_editor_code(student_client, participation.activity, "late = 1") == 404
