"""From uploading tests in the admin to a verdict on the site, in Chromium with a real server."""

from playwright.sync_api import expect

from tests.factories.packages import make_zip
from tests.factories.sum_problem import (
    ACCEPTED_CODE,
    ACCEPTED_CPP_CODE,
    HIDDEN_TEST_VALUES,
    INPUT_LEAKING_CODE,
    PARTIAL_CODE,
    build_tests_zip,
)
from tests.support.browser import (
    build_zip_payload,
    click_submit_button,
    expect_result_summary,
    fill_editor,
)


def test_student_solves_problem_that_setter_uploaded(admin_page, student_page):
    admin_page.get_by_role("link", name="Admin").click()
    admin_page.locator(".model-problem .addlink").click()
    admin_page.get_by_label("Title").fill("Browser sums")
    admin_page.get_by_label("Statement").fill("Print $a+b$.\n\n| a | b |\n|--|--|\n| 1 | 2 |")
    admin_page.get_by_label("Visibility").select_option("public")
    admin_page.get_by_label("Sample tests").fill("1")
    admin_page.get_by_label("Upload tests").set_input_files(
        build_zip_payload(make_zip({"01.in": "1 2"}))
    )
    admin_page.locator("[name=_continue]").first.click()
    expect(admin_page.locator(".errorlist")).to_contain_text("01.in")
    admin_page.get_by_label("Upload tests").set_input_files(build_zip_payload(build_tests_zip()))
    admin_page.locator("[name=_continue]").first.click()
    expect(admin_page.locator(".tests tbody tr")).to_have_count(3)

    page = student_page
    page.get_by_label("Search").fill("browser sums")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Browser sums").click()
    expect(page.locator(".statement math")).to_be_visible()
    expect(page.locator(".statement table")).to_be_visible()
    for code, language, expected_summary in (
        (INPUT_LEAKING_CODE, "python3", "Runtime error"),
        (ACCEPTED_CPP_CODE, "cpp", "Accepted"),
        (PARTIAL_CODE, "python3", "Wrong answer"),
        (ACCEPTED_CODE, "python3", "Accepted"),
    ):
        fill_editor(page, code, language)
        click_submit_button(page, "Submit")
        expect_result_summary(page, expected_summary)
        expect(page.locator(".case")).to_have_count(3)
        assert not [value for value in HIDDEN_TEST_VALUES if value in page.content()]

    page.get_by_role("link", name="Fastest").click()
    expect(page.locator("tr.own")).to_have_count(1)
    page.get_by_role("link", name="My submissions").click()
    page.get_by_role("link", name="Wrong answer").click()
    expect(page.locator(".result-summary")).to_contain_text("Score 50")
    expect(page.locator(".ace_content")).to_contain_text("abs(a)")
    page.get_by_role("link", name="Ranking").click()
    expect(page.locator("tr.own td").last).to_have_text("1")
    page.goto("/problems/?keyword=browser+sums")
    expect(page.get_by_role("img", name="Solved")).to_be_visible()


def test_test_run_uses_samples_or_custom_input(student_page):
    page = student_page
    page.goto("/problems/P1/")
    page.get_by_role("button", name="Copy input").first.click()
    assert page.evaluate("navigator.clipboard.readText()") == "1 2\n"
    fill_editor(page, ACCEPTED_CODE, "python3")
    click_submit_button(page, "Test run")
    expect_result_summary(page, "Samples passed")
    page.get_by_label("Custom input").check()
    page.get_by_label("Input for the test run").fill("400 56")
    click_submit_button(page, "Test run")
    expect_result_summary(page, "Finished")
    expect(page.locator("#panel pre").last).to_have_text("456")
    fill_editor(page, "print('<img src=x onerror=alert(1)>'")
    click_submit_button(page, "Test run")
    expect_result_summary(page, "Compile error")
    expect(page.locator("#panel pre")).to_contain_text("<img src=x")
    page.goto("/submissions/")
    expect(page.get_by_text("not submitted anything")).to_be_visible()


def test_keyboard_submission_shows_results_incrementally(student_page):
    page = student_page
    page.goto("/problems/P1/")
    page.get_by_label("Language").select_option("python3")
    page.get_by_role("button", name="Submit").focus()
    for key in ("Tab", "Tab", "Enter"):  # skip the gutter, and enter the text area
        page.keyboard.press(key)
    page.keyboard.insert_text("import time\ntime.sleep(0.3)\n" + ACCEPTED_CODE)
    page.evaluate("window.neverReloaded = true")
    page.keyboard.press("Control+Enter")
    expect_result_summary(page, "Running")
    expect(page.locator(".case").first).to_be_visible()
    assert page.locator(".case").count() < 10
    expect_result_summary(page, "Accepted")
    assert page.evaluate("window.neverReloaded")
    page.keyboard.press("Escape")
    for _ in range(2):
        page.keyboard.press("Tab")
    assert not page.evaluate("document.activeElement.closest('.ace_editor')")


def test_draft_survives_reload_after_lost_connection(student_page):
    page = student_page
    page.goto("/problems/P2/")
    fill_editor(page, "# unfinished draft", "python3")
    page.context.set_offline(True)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#panel")).to_contain_text("could not be reached")
    page.context.set_offline(False)
    page.reload()
    expect(page.locator(".ace_content")).to_have_text("# unfinished draft")
    expect(page.get_by_label("Language")).to_have_value("python3")


def test_pages_fit_phone_width_and_follow_color_scheme(student_page):
    page = student_page
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("/problems/", "/problems/P3/", "/submissions/", "/ranking/", "/nowhere"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path

    def get_background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light_background = get_background()
    page.emulate_media(color_scheme="dark")
    assert get_background() != light_background
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    assert get_background() == light_background


def test_api_docs_load_without_external_requests(open_page):
    page = open_page()
    page.goto("/api/v1/docs")
    expect(page.get_by_text("/api/v1/problems/import", exact=True).first).to_be_visible()
