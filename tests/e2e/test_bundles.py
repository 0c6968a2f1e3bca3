"""The three example bundles, from an upload in the admin to a verdict on the site."""

from playwright.sync_api import expect

from tests.factories.bundles import BUNDLE_EXAMPLES_DIR, build_example_bundle
from tests.factories.packages import make_zip
from tests.support.browser import (
    build_zip_payload,
    click_submit_button,
    expect_result_summary,
    fill_editor,
)
from tests.support.llm_server import API_KEY


def publish_example(admin_page, student_page, name, title):
    admin_page.goto("/admin/problems/problem/")
    admin_page.get_by_role("link", name="Import a package").click()
    admin_page.get_by_label("Package").set_input_files(
        build_zip_payload(build_example_bundle(name))
    )
    admin_page.get_by_label("Make it public").check()
    admin_page.get_by_role("button", name="Import").click()
    expect(admin_page.locator(".messagelist")).to_contain_text(f"{title}. It is public.")
    student_page.goto("/problems/")
    student_page.get_by_role("link", name=title).click()


def read_solution(path):
    return (BUNDLE_EXAMPLES_DIR / path).read_text()


def test_code_bundle_is_imported_and_judged(admin_page, student_page):
    page = student_page
    publish_example(admin_page, page, "code", "Longest Climb")
    expect(page.locator(".ace_content")).to_contain_text("def longest_climb")
    fill_editor(page, read_solution("code/submissions/counts_plateaus.py"))
    click_submit_button(page, "Test run")
    expect_result_summary(page, "Wrong answer")
    expect(page.locator("details[open] .side-by-side pre")).to_have_text(
        ["[3, 4, 4, 5, 8, 2]", "3", "5"]
    )
    expect(page.locator("div.case")).to_have_count(5)
    assert "90417" not in page.content()
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".ace_content")).to_contain_text("return 0")
    fill_editor(page, read_solution("code/submissions/right.py"))
    click_submit_button(page, "Submit")
    expect_result_summary(page, "Accepted")


def test_artifact_bundle_is_imported_and_judged(admin_page, student_page):
    page = student_page
    publish_example(admin_page, page, "artifact", "Which Language?")
    directory = BUNDLE_EXAMPLES_DIR / "artifact/submissions/word_list"
    files = {file.name: file.read_bytes() for file in directory.glob("*.*")}
    for content, expected_summary in (
        (bytes(6 << 20), "The zip file is larger than this problem's limit of 5 MB."),
        (make_zip({"main.py": ""}), "submission.py: The file is missing from the root of the zip."),
        (make_zip(files), "Accepted"),
    ):
        page.get_by_label("A zip file of at most").set_input_files(build_zip_payload(content))
        page.get_by_role("button", name="Submit").click()
        expect_result_summary(page, expected_summary)
    expect(page.locator("#panel")).to_contain_text("8 of 8 sentences")


def test_llm_bundle_is_imported_and_judged(admin_page, student_page, llm_server):
    admin_page.goto("/admin/problems/llmsettings/")
    for label, value in (
        ("Base URL", llm_server.url),
        ("Model:", "tiny"),
        ("API key", API_KEY),
    ):
        admin_page.get_by_label(label).fill(value)
    admin_page.locator("[name=_save]").click()
    expect(admin_page.locator(".messagelist")).to_contain_text("changed")
    assert API_KEY not in admin_page.content()
    publish_example(admin_page, student_page, "llm", "Ask the Capital")
    fill_editor(student_page, read_solution("llm/submissions/asks.py"))
    click_submit_button(student_page, "Submit")
    expect_result_summary(student_page, "Accepted")
