"""A whole exam, from the roster to the grades, while a large rejudge is being applied."""

import io
import time
from types import SimpleNamespace

import openpyxl
import pytest
from playwright.sync_api import expect

from bench.exam_seeding import create_finished_rejudge
from contests.models import Activity
from judging.models import Rejudge, Submission
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support.browser import fill_editor, sign_in
from tests.support.course_pages import (
    TEACHER_TIME_ZONE,
    accept_dialogs,
    click_button,
    create_course_from_roster,
    follow_links,
    publish_exam,
)
from tests.support.exam_pages import open_tab, set_deadline, type_code
from tests.support.live_exam import sleep_until
from tests.support.polling import wait_until
from tests.support.servers import create_server
from tests.support.site_process import start_site_process

pytestmark = pytest.mark.long  # the fault-injection test runs this scenario on PostgreSQL
REJUDGE_SIZE = 5000
STUDENT_NUMBERS = ["2027001", "2027002"]


@pytest.fixture
def server():
    with create_server() as server:
        yield server


@pytest.fixture
def site_process(server):
    with start_site_process(server) as executor:
        yield executor


def get_exam_id():
    return Activity.objects.get(title="Midterm").pk


def get_rejudge_progress():
    accepted = Submission.objects.filter(judgement__rejudge__isnull=False, verdict="AC")
    return Rejudge.objects.get().state, accepted.count()


def start_exam(page, student_number, password):
    """Return the editor's tab and the paper's, each with a wrong answer saved."""
    page.goto("/classes/")
    page.get_by_label("Username").fill(student_number)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    follow_links(page, "Midterm")
    click_button(page, "Take exam")
    follow_links(page, "Sums")
    type_code(page, PARTIAL_CODE, "saved")
    paper = open_tab(page, page.url)
    follow_links(paper, "B")
    click_button(paper, "Start attempt")
    paper.get_by_label("three").check()
    expect(paper.locator("#saving")).to_have_text("All answers saved")
    return page, paper


def export_points(teacher, gradebook_url):
    content = teacher.request.get(gradebook_url).body()
    rows = list(openpyxl.load_workbook(io.BytesIO(content))["Problems"].values)[1:]
    return [(row[0], row[-2], row[-1]) for row in rows]


def test_saves_sent_in_time_count_and_offline_work_is_accepted_during_rejudge(
    open_page, server, site_process
):
    seeding = site_process.submit(create_finished_rejudge, REJUDGE_SIZE)
    teacher = accept_dialogs(sign_in(open_page(timezone_id=TEACHER_TIME_ZONE), "admin"))
    passwords = create_course_from_roster(teacher, STUDENT_NUMBERS)
    publish_exam(teacher, server)
    online_tabs, offline_tabs = (
        start_exam(accept_dialogs(open_page()), *login)
        for login in zip(STUDENT_NUMBERS, passwords, strict=True)
    )
    rejudge_tab = open_tab(teacher, f"/admin/judging/rejudge/{seeding.result()}/change/")

    exam = SimpleNamespace(activity_id=site_process.submit(get_exam_id).result())
    deadline = set_deadline(site_process, exam, 9, *online_tabs, *offline_tabs)
    offline_context = offline_tabs[0].context
    offline_context.set_offline(True)
    fill_editor(offline_tabs[0], ACCEPTED_CODE)
    offline_tabs[1].get_by_label("two").check()
    sleep_until(deadline - 4)
    rejudge_tab.get_by_role("button", name="Apply").click(no_wait_after=True)
    fill_editor(online_tabs[0], ACCEPTED_CODE)
    online_tabs[1].get_by_label("two").check()
    assert time.time() < deadline - 1, "The test itself was too slow to type before the deadline."
    sleep_until(deadline)
    state, applied_count = site_process.submit(get_rejudge_progress).result()
    assert (state, 0 < applied_count < REJUDGE_SIZE) == ("applying", True)
    expect(online_tabs[0].locator("#draft")).to_have_attribute("data-state", "received")
    expect(offline_tabs[0].locator("#draft")).to_contain_text("Your time is over. Not saved")

    offline_context.set_offline(False)
    expect(offline_tabs[0].locator("#draft")).to_have_attribute("data-state", "late")
    overview = open_tab(offline_tabs[0], teacher.url)
    expect(overview.locator("#receipt [data-status=pending]")).to_have_count(2)
    exam_url = teacher.url
    follow_links(teacher, "Algorithms", "Gradebook")
    export_url = teacher.get_by_role("link", name="Export XLSX").evaluate("link => link.href")
    online_number, offline_number = STUDENT_NUMBERS
    expected_points = [(online_number, 100, 33.33), (offline_number, 50, 0)]
    wait_until(lambda: export_points(teacher, export_url) == expected_points)

    teacher.goto(exam_url)
    teacher.get_by_role("link", name="Review late work").click()
    for label in "AB":
        teacher.locator(f".late-work[data-label={label}]").get_by_text("Accept", exact=True).click()
    expected_points[1] = (offline_number, 100, 33.33)
    wait_until(lambda: export_points(teacher, export_url) == expected_points)
    teacher.goto(exam_url)
    click_button(teacher, "Release results")
    expect(teacher.get_by_text("The results have been released")).to_be_visible()
    overview.reload()
    expect(overview.locator("#total")).to_have_text("133.33 / 200")
    expected_progress = ("applied", REJUDGE_SIZE)
    wait_until(lambda: site_process.submit(get_rejudge_progress).result() == expected_progress, 400)
    expect(rejudge_tab.get_by_text(f"{REJUDGE_SIZE} results changed")).to_be_visible()
