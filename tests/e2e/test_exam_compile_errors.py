"""An exam with hidden verdicts, from the choice of languages to a corrected compile error."""

import pytest
from playwright.sync_api import expect

from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.browser import expect_result_summary, fill_editor
from tests.support.exam_pages import exam, open_session_page, site_process

__all__ = ["exam", "open_session_page", "site_process"]


@pytest.fixture
def teacher_page(open_session_page, exam):
    page = open_session_page(exam.teacher_session, f"{exam.url}settings/")
    page.get_by_label("C++", exact=False).check()
    page.get_by_label("Python 3").check()
    page.get_by_label("Default language").select_option("cpp")
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url(exam.url)
    return page


def test_editor_shows_compile_error_then_receipt(teacher_page, open_session_page, exam):
    page = open_session_page(exam.student_session, f"{exam.url}problems/A/")
    expect(page.get_by_label("Language").locator("option")).to_have_count(2)
    fill_editor(page, ACCEPTED_CODE)
    page.get_by_role("button", name="Submit", exact=True).click()
    expect_result_summary(page, "Compile error")
    expect(page.get_by_text("This code looks like Python 3")).to_be_visible()
    teacher_page.goto(f"{exam.url}marks/")
    expect(teacher_page.get_by_title("Compile error")).to_have_text("CE")

    page.get_by_label("Language").select_option("python3")
    page.get_by_role("button", name="Submit", exact=True).click()
    expect_result_summary(page, "Received")
    expect(page.locator("#panel")).not_to_contain_text("Accepted")
