"""User actions and assertions that browser tests share."""

from playwright.sync_api import expect

from tests.factories.users import PASSWORD


def sign_in(page, name):
    page.goto("/accounts/login/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("/problems/")
    return page


def sign_up(page, name):
    page.goto("/accounts/signup/")
    page.get_by_label("Username").fill(name)
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("/problems/")
    return page


def fill_editor(page, code, language=None):
    if language:
        page.get_by_label("Language").select_option(language)
    page.locator(".ace_content").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(code)


def click_submit_button(page, button):
    with page.expect_response("**/submit/"):
        page.get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_role("button", name=button, exact=True)).to_be_enabled()


def expect_result_summary(page, text):
    expect(page.locator("#panel [data-summary]")).to_have_text(text)


def build_zip_payload(content, name="tests.zip"):
    return {"name": name, "mimeType": "application/zip", "buffer": content}
