"""Pages with many forms keep what was typed in one when another is submitted."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.factories.papers import QUESTIONS
from tests.factories.sum_problem import build_tests_zip
from tests.support.browser import sign_in
from tests.support.course_pages import click_button, create_course, follow_links


@pytest.fixture
def homework_page(open_page, server, student_page):
    """The page of a published homework assignment with two problems and one student."""
    page = sign_in(open_page(timezone_id="UTC"), "admin")
    create_course(page, "Grading")
    student_page.goto("/classes/")
    student_page.get_by_label("Join code").fill(page.locator("#join-code").inner_text())
    student_page.keyboard.press("Enter")
    expect(student_page.get_by_role("heading", name="Grading")).to_be_visible()
    follow_links(page, "Coursework", "New homework")
    page.get_by_label("Title").fill("Week 1")
    deadline = datetime.now(UTC) + timedelta(days=1)
    page.get_by_label("Due date").fill(f"{deadline:%Y-%m-%dT%H:%M}")
    click_button(page, "Save")
    problem_ids = [server.api.import_problem(build_tests_zip(), title=title) for title in "XY"]
    page.get_by_label("Problems to add").fill(" ".join(problem_ids))
    click_button(page, "Add")
    click_button(page, "Publish")
    return page


def test_save_grade_keeps_input_of_other_forms(homework_page):
    follow_links(homework_page, "Grades")
    homework_page.locator("tbody a").click()
    for label, grade in [("A", "40.0"), ("B", "70")]:
        homework_page.get_by_label(f"Grade for {label}", exact=True).fill(grade)
        homework_page.get_by_label(f"Comment on {label}").fill(f"About {label}")
    homework_page.get_by_label("excused").check()
    click_button(homework_page, "Save grade for A")
    expect(homework_page.get_by_text("The grade for A was saved.")).to_be_visible()
    expect(homework_page.get_by_label("Grade for A", exact=True)).to_have_value("40")
    expect(homework_page.get_by_label("Comment on B")).to_have_value("About B")
    expect(homework_page.get_by_label("excused")).to_be_checked()
    expect(homework_page.get_by_text("Not saved")).to_have_count(2)

    click_button(homework_page, "Save grade for B")
    expect(homework_page.get_by_text("Total 110 of 200")).to_be_visible()
    expect(homework_page.get_by_text("Not saved")).to_have_count(1)


def test_problem_editor_keeps_input_after_reorder_and_rejection(homework_page):
    homework_page.get_by_label("Points for B").fill("25")
    click_button(homework_page, "Move B up")
    expect(homework_page.get_by_label("Points for A")).to_have_value("25")
    homework_page.get_by_label("Problems to add").fill("U999999")
    click_button(homework_page, "Add")
    expect(homework_page.get_by_text("is not the ID of a public problem")).to_be_visible()
    expect(homework_page.get_by_label("Problems to add")).to_have_value("U999999")
    expect(homework_page.get_by_label("Points for A")).to_have_value("25")


def test_override_question_score_keeps_input_of_other_questions(admin_page, server):
    paper_fields = {"title": "Overridden quiz", "description": "Choose.", "is_objective": True}
    paper_url = f"problems/{server.api.call('POST', 'problems', json=paper_fields)['id']}"
    questions = [
        server.api.call("POST", f"{paper_url}/questions", json=fields) for fields in QUESTIONS
    ]
    server.api.call("POST", f"{paper_url}/submit", json={"answers": {questions[0]["id"]: ["A"]}})
    admin_page.goto("/admin/objective/paper/?q=Overridden")
    follow_links(admin_page, "3 questions", "Attempts", "admin")
    question_cards = admin_page.locator(".question").all()[:2]
    for card in question_cards:
        card.get_by_text("Override score").click()
        card.get_by_label("Credit (%)").fill("50")
        card.get_by_label("Comment").fill("Half")
    click_button(question_cards[0], "Save")
    expect(question_cards[1].get_by_text("Not saved")).to_be_visible()
    expect(question_cards[1].get_by_label("Comment")).to_have_value("Half")
    expect(admin_page.get_by_text("Not saved")).to_have_count(1)
