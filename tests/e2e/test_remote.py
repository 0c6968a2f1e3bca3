"""Two real servers, of which the remote one is slow, then rate-limited, then down."""

import os
import signal

import pytest
from playwright.sync_api import expect

from tests.factories.sum_problem import (
    ACCEPTED_CODE,
    HIDDEN_TEST_VALUES,
    PARTIAL_CODE,
    build_tests_zip,
)
from tests.factories.users import PASSWORD
from tests.support.browser import click_submit_button, expect_result_summary, fill_editor, sign_up
from tests.support.polling import wait_for_verdict

pytestmark = pytest.mark.long


def test_remote_server_judges_submissions_despite_outages(
    start_server, server, browser, admin_page, student_page
):
    remote_server = start_server(NOJ_SUBMISSIONS_PER_MINUTE="2", NOJ_LANGUAGES="python3")
    remote_id = remote_server.api.import_problem(
        build_tests_zip(), title="Remote sums", visibility="public"
    )
    with browser.new_context(base_url=remote_server.base_url) as context:
        sign_up(context.new_page(), "bot")

    admin_page.goto("/admin/remote/remotesite/add/")
    for label, text in {
        "Name:": "Remote",
        "URL": remote_server.base_url,
        "Bot username": "bot",
    }.items():
        admin_page.get_by_label(label, exact=label == "Name:").fill(text)
    admin_page.get_by_label("password").fill(PASSWORD)
    admin_page.get_by_role("button", name="Save and continue").click()
    expect(admin_page.get_by_text("The bot has signed in.")).to_be_visible()
    site_url = admin_page.url
    admin_page.goto("/admin/remote/remoteproblem/add/")
    admin_page.get_by_label("Remote problem ID").fill(remote_id)
    admin_page.get_by_role("button", name="Save").click()
    admin_page.get_by_label("Visibility").select_option("public")
    admin_page.get_by_role("button", name="Save and continue").first.click()
    expect(admin_page.get_by_text("was changed successfully")).to_be_visible()
    problem_url = admin_page.get_by_role("link", name="View on site").get_attribute("href")

    def submit_code(code):
        fill_editor(student_page, code)
        click_submit_button(student_page, "Submit")

    panel = student_page.locator("#panel")
    student_page.goto(problem_url)
    submit_code(PARTIAL_CODE)
    expect_result_summary(student_page, "Wrong answer")
    expect(panel).to_contain_text("2 of 3")
    assert not any(value in student_page.content() for value in HIDDEN_TEST_VALUES)

    os.kill(remote_server.worker_pid, signal.SIGSTOP)
    try:
        submit_code(ACCEPTED_CODE)
        expect(panel).to_contain_text("Another site is judging this submission.")
        body = {"problem_id": "P1", "language": "python3", "code": ACCEPTED_CODE}
        assert (
            wait_for_verdict(server, server.api.call("POST", "submissions", json=body)["id"])
            == "AC"
        )
    finally:
        os.kill(remote_server.worker_pid, signal.SIGCONT)
    expect_result_summary(student_page, "Accepted")

    submit_code(PARTIAL_CODE)
    expect(panel).to_contain_text("is busy")

    remote_server.stop()
    admin_page.goto(site_url)
    admin_page.get_by_role("button", name="Save and continue").click()  # saving ends the pause
    expect(admin_page.get_by_text("The remote judge cannot be reached.")).to_be_visible()
    expect(panel).to_contain_text("Your submission is saved")

    remote_server.environment["NOJ_SUBMISSIONS_PER_MINUTE"] = "100"
    remote_server.start()
    expect_result_summary(student_page, "Wrong answer")
    remote_server.api.sign_in("bot", PASSWORD)
    assert len(remote_server.api.call("GET", "submissions")) == 3
