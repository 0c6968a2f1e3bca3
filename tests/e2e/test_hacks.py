"""A hack in the browser, from enabling hacks to the rejudge."""

import uuid

from playwright.sync_api import expect

from tests.factories.hacks import HACKABLE_PACKAGE_FILES, HACKABLE_SOLUTION
from tests.factories.packages import make_zip
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.browser import click_submit_button, expect_result_summary, fill_editor, sign_up


def click_element(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def submit_accepted_code(page, problem_url, code):
    page.goto(problem_url)
    fill_editor(page, code, "python3")
    click_submit_button(page, "Submit")
    expect_result_summary(page, "Accepted")


def submit_hack(page, content, outcome):
    page.get_by_label("Input", exact=True).fill(content)
    click_element(page, "Hack")
    expect(page.locator("[data-summary]")).to_have_text(outcome)


def test_solver_hacks_solution_and_setter_adds_it_to_tests(
    server, admin_page, student_page, open_page
):
    problem = server.api.import_problem(
        make_zip(HACKABLE_PACKAGE_FILES), title="Weak sums", visibility="public"
    )
    problem_url, name = f"/problems/{problem}/", f"hasty-{uuid.uuid4().hex[:8]}"
    setter, hacker, defender = admin_page, student_page, sign_up(open_page(), name)
    setter.goto(problem_url)
    click_element(setter, "Hacks", "link")
    click_element(setter, "Enable hacks")
    submit_accepted_code(defender, problem_url, HACKABLE_SOLUTION)
    submit_accepted_code(defender, problem_url, f"{HACKABLE_SOLUTION}# again\n")
    submit_accepted_code(hacker, problem_url, ACCEPTED_CODE)

    click_element(hacker, "Hacks", "link")
    click_element(hacker, "Choose a solution", "link")
    hacker.get_by_role("row", name=name).first.get_by_role("link", name="Hack").click()
    expect(hacker.locator(".ace_content")).to_contain_text("abs(a)")
    target_url = hacker.url
    submit_hack(hacker, "-4000 9", "Invalid input")
    expect(hacker.get_by_text("a number is out of range")).to_be_visible()
    hacker.goto(target_url)
    submit_hack(hacker, "-4 9", "Successful")
    expect(hacker.get_by_text("Wrong answer")).to_be_visible()

    setter.goto(hacker.url)
    click_element(setter, "Add to tests")
    setter.get_by_role("button", name="Apply").click()
    expect(setter.get_by_role("button", name="Apply")).to_have_count(0)
    defender.goto("/submissions/")
    expect(defender.get_by_role("table").get_by_text("Wrong answer")).to_have_count(2)
