"""Fixtures and browser steps for an exam on a real server."""

import pytest
from playwright.sync_api import expect

from tests.support import live_exam
from tests.support.browser import fill_editor
from tests.support.live_exam import (
    create_exam,
    get_points,
)
from tests.support.polling import wait_until
from tests.support.site_process import start_site_process


@pytest.fixture(scope="module")
def site_process(server):
    with start_site_process(server) as executor:
        yield executor


@pytest.fixture
def exam(site_process):
    return site_process.submit(create_exam).result()


@pytest.fixture
def open_session_page(open_page, server):
    def open_with_session(session, path):
        page = open_page()
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": server.base_url}])
        page.goto(path)
        return page

    return open_with_session


@pytest.fixture
def open_editor(open_session_page, exam):
    return lambda: open_session_page(exam.student_session, f"{exam.url}problems/A/")


def open_tab(page, path):
    tab = page.context.new_page()
    tab.goto(path)
    return tab


def trigger_sync(page):
    """Save and poll the status now, as when the student returns to the tab."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def type_code(page, code, expected_state):
    fill_editor(page, code, "python3")
    trigger_sync(page)
    expect_draft_state(page, expected_state)


def expect_draft_state(page, state):
    expect(page.locator("#draft")).to_have_attribute("data-state", state)


def expect_code(page, code):
    expect(page.locator("#solution textarea[name=code]")).to_have_value(code)


def expect_points(site_process, exam, expected_points):
    wait_until(lambda: site_process.submit(get_points, exam).result() == expected_points)


def set_deadline(site_process, exam, delay_s, *pages):
    deadline = site_process.submit(live_exam.set_deadline, exam, delay_s).result()
    for page in pages:
        trigger_sync(page)
        expect(page.get_by_role("timer").first).to_contain_text("0:00:0")
    return deadline
