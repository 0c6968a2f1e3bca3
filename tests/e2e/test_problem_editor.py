"""A setter creates, verifies and fixes a problem entirely in the admin."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from common.environment import ASSETS_DIR
from tests.support.browser import click_submit_button, expect_result_summary, fill_editor

CHECKER = (ASSETS_DIR / "examples/types/checker/checker.cpp").read_text()
MODEL_SOLUTION = (
    "n = int(input()); f = next(f for f in range(2, n + 1) if n % f == 0); print(f, n // f)"
)
MANIFEST = """\
testcases:
  - {points: 30, batched: [{in: tests/1.in, out: any.out}, {in: tests/2.in, out: any.out}]}
  - {points: 70, dependencies: [1], batched: [{in: tests/3.in, out: any.out}]}
solutions:
  - {file: solutions/model.py, expect: AC}
  - {file: solutions/even.py, expect: WA, score: 30}
"""
PASTE_SCRIPT = """(textarea, bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "a.png"));
    textarea.setSelectionRange(0, 0);
    textarea.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


def select_file(page, name):
    page.locator(f'#file-tree button[title="{name}"]').click()
    expect(page.locator("#file-name")).to_have_text(name)


def edit_file(page, name, text):
    select_file(page, name)
    fill_editor(page, text)


def rename_file(page, name, new_name):
    select_file(page, name)
    page.once("dialog", lambda dialog: dialog.accept(new_name))
    page.get_by_role("button", name="Rename").click()


def save_files(page, expected_text):
    with page.expect_response("**/save/"):
        page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#save-result")).to_contain_text(expected_text)


def open_tab(page, name):
    page.get_by_role("navigation", name="This problem").get_by_role("link", name=name).click()


def insert_pasted_image(page, width):
    output = io.BytesIO()
    Image.new("RGB", (width, 40), "teal").save(output, "PNG")
    page.locator("#id_statement").evaluate(PASTE_SCRIPT, list(output.getvalue()))
    expect(page.locator(".preview img").first).to_have_js_property("naturalWidth", width)


def create_factors_problem(page):
    page.goto("/admin/problems/problem/add/")
    page.get_by_label("Title").fill("Factors")
    page.get_by_label("Statement").fill("Write **$n$** as a product.\n\n")
    expect(page.locator(".preview strong math")).to_be_visible()
    page.get_by_label("Visibility").select_option("public")
    page.get_by_role("button", name="Save", exact=True).first.click()


def replace_skeleton_files(page):
    """Test 3 is invalid, since 13 is prime."""
    for number, text in enumerate(("12", "4", "13"), 1):
        edit_file(page, f"tests/{number}.in", text)
    for name in ("tests/1.out", "tests/2.out", "tests/3.out", "validator.py"):
        select_file(page, name)
        page.get_by_role("button", name="Delete").click()
    page.once("dialog", lambda dialog: dialog.accept("any.out"))
    page.get_by_role("button", name="New file").click()
    rename_file(page, "solutions/ends-only.py", "solutions/even.py")
    edit_file(page, "solutions/even.py", "print(2, int(input()) // 2)")
    edit_file(page, "solutions/model.py", MODEL_SOLUTION)
    page.get_by_role("button", name="Checker or interactor").click()
    source = {"name": "mine.cpp", "mimeType": "text/plain", "buffer": CHECKER.encode()}
    page.get_by_label("Source file").set_input_files(source)
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".ace_keyword").first).to_be_visible()


def test_setter_creates_verifies_fixes_and_rejudges_problem(admin_page, student_page):
    page, status = admin_page, admin_page.locator("#verification-status")
    create_factors_problem(page)
    expect(status).to_have_text("Verified")

    replace_skeleton_files(page)
    save_files(page, '"tests/1.out" is not in the upload')
    edit_file(page, "init.yml", MANIFEST)
    save_files(page, "Saved as version 2.")
    expect(status).to_contain_text("The model solution, solutions/model.py, got WA on test 3")

    student_page.goto(page.get_by_role("link", name="View on site").get_attribute("href"))
    fill_editor(student_page, MODEL_SOLUTION, "python3")
    click_submit_button(student_page, "Submit")
    expect_result_summary(student_page, "Wrong answer")
    expect(student_page.locator(".subtask")).to_contain_text(["30 of 30", "0 of 70"])

    open_tab(page, "Verify")
    page.get_by_role("button", name="Verify").click()
    expect(page.locator(".matrix tbody tr").last).to_contain_text(re.compile(r"WA \d+ msWA \d+ ms"))
    page.get_by_role("link", name="tests/3.in").click()
    expect(page.locator(".ace_content")).to_have_text("13")
    fill_editor(page, "15")
    save_files(page, "Saved as version 3.")
    expect(status).to_have_text("Verified")

    open_tab(page, "Versions")
    page.get_by_role("link", name="Version 3").click()
    expect(page.locator(".diff pre span")).to_have_text(["13", "15"])

    open_tab(page, "Rejudge")
    page.get_by_role("button", name="Start rejudge").click()
    expect(page.locator(".verdict-changes")).to_have_text("WA → AC: 1")
    student_page.goto("/submissions/")
    expect(student_page.locator("tbody")).to_contain_text("Wrong answer")
    page.get_by_role("button", name="Apply").click()
    student_page.reload()
    expect(student_page.locator("tbody")).to_contain_text("Accepted")


def test_statement_preview_is_beside_textarea(admin_page):
    admin_page.goto("/admin/problems/problem/add/")
    preview_bounds = admin_page.locator(".preview").bounding_box()
    textarea_bounds = admin_page.locator("#id_statement").bounding_box()
    assert preview_bounds["x"] > textarea_bounds["x"] + textarea_bounds["width"]


def test_setter_pastes_images_and_resolves_edit_conflict(admin_page):
    page = admin_page
    page.goto("/admin/problems/problem/add/")
    page.get_by_label("Title").fill("Shared")
    insert_pasted_image(page, 80)
    page.get_by_role("button", name="Save", exact=True).first.click()
    other_page = page.context.new_page()
    other_page.goto(page.url)
    edit_file(page, "tests/2.out", "1001")
    edit_file(other_page, "tests/2.out", "1002")
    save_files(other_page, "Saved as version 2.")
    save_files(page, "tests/2.out changed while you were editing")
    page.get_by_role("button", name="Overwrite their changes").click()
    expect(page.locator("#save-result")).to_contain_text("Saved as version 3.")

    open_tab(page, "Statement and settings")
    expect(page.locator(".preview img")).to_have_js_property("naturalWidth", 80)
    insert_pasted_image(page, 120)
