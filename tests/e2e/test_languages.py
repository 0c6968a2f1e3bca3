import pytest
from playwright.sync_api import expect

from tests.factories.sum_problem import ACCEPTED_CODE, build_tests_zip
from tests.support.browser import click_submit_button, expect_result_summary, fill_editor, sign_in


def switch_language(page, name, code):
    page.locator(".language-menu summary").click()
    page.get_by_role("link", name=name).click()
    expect(page.locator("html")).to_have_attribute("lang", code)


def test_language_menu_overrides_browser_language(open_page):
    page = open_page(locale="zh-CN", viewport={"width": 360, "height": 640})
    page.goto("/accounts/login/?next=/ranking/")
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    assert page.evaluate("gettext('Today')") == "今天"
    switch_language(page, "Tiếng Việt", "vi")
    expect(page).to_have_url("/accounts/login/?next=/ranking/")
    assert page.evaluate("gettext('Today')") == "Hôm nay"
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    switch_language(page, "English", "en")
    page.locator(".language-menu summary").click()
    expect(page.get_by_text("The translations are model-made")).to_be_in_viewport(ratio=1)


def test_language_chosen_in_admin_applies_to_site(open_page):
    page = sign_in(open_page(), "admin")
    page.goto("/admin/objective/paper/add/")
    switch_language(page, "简体中文", "zh-hans")
    expect(page.locator("[name=_save]")).to_have_value("保存")
    expect(page.locator(".datetimeshortcuts").get_by_text("今天").first).to_be_visible()
    page.goto("/problems/")
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")


@pytest.mark.parametrize(
    ("name", "code", "title", "query", "labels"),
    [
        ("简体中文", "zh-hans", "两数之和", "之和", ("搜索", "语言", "提交", "通过")),
        (
            "Tiếng Việt",
            "vi",
            "Tổng hai số đầu",
            "tong dau",
            ("Tìm kiếm", "Ngôn ngữ", "Nộp bài", "Kết quả đúng"),
        ),
    ],
    ids=["zh-hans", "vi"],
)
def test_student_finds_and_solves_problem_in_chosen_language(
    student_page, server, name, code, title, query, labels
):
    page, (search, language, submit, accepted) = student_page, labels
    server.api.import_problem(build_tests_zip(), title=title, visibility="public")
    page.set_viewport_size({"width": 360, "height": 700})
    switch_language(page, name, code)
    page.get_by_role("searchbox", name=search).fill(query)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator(".row-title")).to_have_count(1)
    page.get_by_role("link", name=title).click()
    page.get_by_role("combobox", name=language).select_option("python3")
    fill_editor(page, ACCEPTED_CODE)
    click_submit_button(page, submit)
    expect_result_summary(page, accepted)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
