"""An exam's editor and paper with a second browser, a lost connection or a held write lock."""

import pytest
from playwright.sync_api import expect

from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support import live_exam
from tests.support.browser import fill_editor
from tests.support.exam_pages import (
    exam,
    expect_code,
    expect_draft_state,
    expect_points,
    open_editor,
    open_session_page,
    open_tab,
    set_deadline,
    site_process,
    trigger_sync,
    type_code,
)
from tests.support.live_exam import (
    add_extra_time,
    create_exam,
    hold_write_lock,
    sleep_until,
)

__all__ = ["exam", "open_editor", "open_session_page", "site_process"]


def test_reopened_editor_shows_newer_code_and_offers_stale_text(open_editor):
    first = open_editor()
    first.context.set_offline(True)
    type_code(first, "stale = 1", "unsent")
    url = first.url
    first.goto("about:blank")
    second = open_editor()
    type_code(second, ACCEPTED_CODE, "saved")
    first.context.set_offline(False)
    first.goto(url)
    expect_code(first, ACCEPTED_CODE)
    first.reload()
    expect(first.locator(".draft-conflict pre")).to_have_text("stale = 1")
    second.reload()
    expect_code(second, ACCEPTED_CODE)
    first.get_by_role("button", name="Use this code instead").click()
    expect_draft_state(first, "saved")
    second.reload()
    expect_code(second, "stale = 1")


def test_open_editor_does_not_overwrite_code_saved_elsewhere(open_editor, open_session_page, exam):
    first, second = open_editor(), open_editor()
    type_code(second, ACCEPTED_CODE, "saved")
    fill_editor(first, "stale = 1")
    expect(first.locator(".draft-conflict pre")).to_have_text("stale = 1")
    expect_code(first, ACCEPTED_CODE)
    teacher = open_session_page(exam.teacher_session, f"{exam.url}marks/")
    teacher.get_by_role("link", name="student-").click()
    teacher.get_by_role("link", name="Draft history").click()
    expect(teacher.locator("#draft-history")).to_contain_text("stale = 1")


def test_reconnected_paper_keeps_later_answer_from_another_browser(open_session_page, exam):
    first, second = (open_session_page(exam.student_session, exam.attempt_url) for _ in range(2))
    first.context.set_offline(True)
    first.get_by_label("three").check()
    first.get_by_label("True").check()
    second.reload()
    second.get_by_label("two").check()
    expect(second.locator("#saving")).to_have_text("All answers saved")
    first.context.set_offline(False)
    expect(first.locator(".superseded-answer")).to_contain_text("three")
    expect(first.get_by_label("two")).to_be_checked()
    expect(first.get_by_label("True")).to_be_checked()


def test_offline_work_survives_closed_tabs_and_counts_once_accepted(
    open_editor, open_session_page, site_process, exam
):
    editor = open_editor()
    paper = open_tab(editor, exam.attempt_url)
    type_code(editor, PARTIAL_CODE, "saved")
    set_deadline(site_process, exam, 5, editor, paper)
    context = editor.context
    context.set_offline(True)
    fill_editor(editor, ACCEPTED_CODE)
    paper.get_by_label("two").check()
    expect(paper.locator("#time-over")).to_contain_text("these questions: 1.")
    expect(editor.locator("#draft")).to_contain_text("Your time is over. Not saved")
    expect_points(site_process, exam, {"A": 50})
    editor.close()
    paper.close()

    context.set_offline(False)
    overview = context.new_page()
    overview.goto(exam.url)
    expect(overview.locator("#unsent-work [data-state=late]")).to_have_count(2)
    expect(overview.locator("#receipt [data-status=pending]")).to_have_count(2)
    teacher = open_session_page(exam.teacher_session, exam.url)
    teacher.get_by_role("link", name="Review late work").click()
    for label in "AB":
        teacher.locator(f".late-work[data-label={label}]").get_by_text("Accept", exact=True).click()
    expect_points(site_process, exam, {"A": 100, "B": 33.33})


def test_late_code_is_saved_normally_after_extra_time(open_editor, site_process, exam):
    editor = open_editor()
    editor.context.set_offline(True)
    type_code(editor, ACCEPTED_CODE, "unsent")
    sleep_until(set_deadline(site_process, exam, 0.1))
    editor.context.set_offline(False)
    expect_draft_state(editor, "late")
    site_process.submit(add_extra_time, exam).result()
    editor.reload()
    expect_code(editor, ACCEPTED_CODE)
    expect_draft_state(editor, "saved")


def test_last_changes_count_while_earlier_saves_wait_for_write_lock(
    open_editor, site_process, exam
):
    editor = open_editor()
    paper = open_tab(editor, exam.attempt_url)
    deadline = set_deadline(site_process, exam, 8, editor, paper)
    with hold_write_lock(site_process):
        for index in range(7):  # more requests than a browser has connections
            fill_editor(editor, f"print({index})")
            trigger_sync(editor)
            paper.get_by_label(("one", "three")[index % 2]).check()
        paper.get_by_label("two").check()
        fill_editor(editor, ACCEPTED_CODE, "python3")
        sleep_until(deadline + 1)
    expect_draft_state(editor, "received")
    expect_points(site_process, exam, {"A": 100, "B": 33.33})


@pytest.mark.parametrize(("is_late", "expected_state"), [(False, "saved"), (True, "late")])
def test_offline_homework_submission_is_uploaded_on_reconnection(
    open_session_page, site_process, is_late, expected_state
):
    homework = site_process.submit(create_exam, "homework").result()
    page = open_session_page(homework.student_session, f"{homework.url}problems/A/")
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    fill_editor(page, ACCEPTED_CODE, "python3")
    page.get_by_role("button", name="Submit", exact=True).click()
    notice = page.locator("#unsent-work p")
    expect(notice).to_have_attribute("data-state", "unsent", timeout=10_000)
    if is_late:
        sleep_until(site_process.submit(live_exam.set_deadline, homework, 0).result())
    page.context.set_offline(False)
    expect(notice).to_have_attribute("data-state", expected_state)
    if not is_late:
        expect_points(site_process, homework, {"A": 100})
