"""Import previews in the browser, where a teacher corrects how a file is read."""

import uuid

from playwright.sync_api import expect

from tests.factories.packages import make_zip

CODE_PROMPT = "What is printed?\nfor i in range(2):\n    print(i)\nprint(5)"


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose_file(page, label, name, content):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_roster_import_uses_chosen_encoding_and_column(admin_page):
    page, number_suffix = admin_page, uuid.uuid4().hex[:8]
    page.goto("/classes/")
    page.get_by_label("Course name").fill("Encodings")
    click_button(page, "Create course")
    page.get_by_role("link", name="Import roster").click()
    roster = f"Autumn term\nNo.,Kennung,Name,Group\n1,123{number_suffix},Иван Петров,A\n"
    choose_file(page, "Roster", "roster.csv", roster.encode("cp1251"))
    click_button(page, "Preview")
    expect(page.get_by_role("alert")).to_contain_text("No column was recognized")
    page.get_by_label("Encoding").select_option("Windows-1251")
    page.get_by_label("Import column B as").select_option("Student number")
    click_button(page, "Update preview")
    expect(page.get_by_text("Rows used: 1. Rows ignored: 1.")).to_be_visible()
    click_button(page, "Import")
    expect(page.locator(".credentials")).to_contain_text(f"Иван Петров 123{number_suffix}")


def test_question_import_shows_code_as_typed(admin_page):
    page = admin_page
    page.goto("/admin/objective/paper/add/")
    page.get_by_label("Title").fill("Code")
    click_button(page, "Save")
    sheet = f'Question,A,B,C,Answer,Notes\n"{CODE_PROMPT}",__init__,2**3**2,<br>,A,hard\n'
    choose_file(page, "Spreadsheet", "questions.csv", sheet.encode())
    click_button(page, "Preview")
    texts = page.locator(".question .statement")
    expect(texts).to_have_count(4)
    assert texts.all_inner_texts() == [CODE_PROMPT, "__init__", "2**3**2", "<br>"]
    click_button(page, "Import")
    expect(page.get_by_text("Imported 1 question.")).to_be_visible()


def test_admin_converts_test_data_with_one_click(admin_page):
    page = admin_page
    page.goto("/admin/problems/problem/import/")
    choose_file(
        page, "Package", "parity.zip", make_zip({"1.in": "2", "1.out": "偶数".encode("gbk")})
    )
    page.locator("#content [type=submit], #content button").first.click()
    click_button(page, "Convert to UTF-8")
    expect(page.get_by_text("Converted 1.out from GBK")).to_be_visible()
