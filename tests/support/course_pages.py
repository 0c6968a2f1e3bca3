"""Browser steps with which a teacher sets up a course and an exam."""

import io
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import openpyxl
from playwright.sync_api import expect

from tests.factories.papers import QUESTIONS
from tests.factories.sum_problem import build_tests_zip

TEACHER_TIME_ZONE = "Asia/Tokyo"
STUDENT_NAMES = ("Student One", "Student Two")


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow_links(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).click()


def accept_dialogs(page):
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def create_course(page, name):
    """End on the course's People page."""
    follow_links(page, "Courses")
    page.get_by_label("Course name").fill(name)
    click_button(page, "Create course")


def create_course_from_roster(page, student_numbers):
    """Create the course "Algorithms" with two students, and return their passwords."""
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [("Student number", "Name"), *zip(student_numbers, STUDENT_NAMES, strict=True)]:
        workbook.active.append(row)
    workbook.save(stream)
    create_course(page, "Algorithms")
    follow_links(page, "Import roster")
    payload = {"name": "roster.xlsx", "mimeType": "application/zip", "buffer": stream.getvalue()}
    page.get_by_label("Roster").set_input_files(payload)
    click_button(page, "Preview")
    expect(page.get_by_text("New account: 2")).to_be_visible()
    click_button(page, "Import")
    usernames_and_passwords = page.locator(".credentials code")
    expect(usernames_and_passwords.first).to_have_text(student_numbers[0])
    return usernames_and_passwords.all_inner_texts()[1::2]


def publish_exam(page, server):
    """From a course page, publish the 30-minute exam "Midterm" with a problem and a paper."""
    problem_id = server.api.import_problem(build_tests_zip(), title="Sums")
    paper_fields = {"title": "Quiz", "description": "Choose.", "is_objective": True}
    paper_id = server.api.call("POST", "problems", json=paper_fields)["id"]
    for question in QUESTIONS:
        server.api.call("POST", f"problems/{paper_id}/questions", json=question)
    follow_links(page, "Coursework", "New exam")
    expect(page.get_by_text(f"Time zone: {TEACHER_TIME_ZONE}")).to_be_visible()
    now = datetime.now(ZoneInfo(TEACHER_TIME_ZONE))
    page.get_by_label("Title").fill("Midterm")
    page.get_by_label("Start time").fill(f"{now:%Y-%m-%dT%H:%M}")
    page.get_by_label("End time").fill(f"{now + timedelta(hours=3):%Y-%m-%dT%H:%M}")
    page.get_by_label("Time limit").fill("30")
    click_button(page, "Save")
    page.get_by_label("Problems to add").fill(f"{problem_id} {paper_id}")
    click_button(page, "Add")
    click_button(page, "Publish")
