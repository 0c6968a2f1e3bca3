from playwright.sync_api import expect

from tests.factories.sum_problem import SUM_TESTS, build_tests_zip
from tests.support.browser import build_zip_payload

OVERSIZED_FILE = build_zip_payload(bytes(20 * 2**20), "large.png")


def test_oversized_form_upload_shows_limit(admin_page):
    admin_page.goto("/classes/")
    admin_page.get_by_label("Course name").fill("Large roster")
    admin_page.get_by_role("button", name="Create").click()
    admin_page.get_by_role("link", name="Import roster").click()
    admin_page.get_by_label("Roster").set_input_files(OVERSIZED_FILE)
    admin_page.get_by_role("button", name="Preview").click()
    expect(admin_page.locator("main")).to_contain_text("The request is over the limit of 10 MiB.")


def test_oversized_image_upload_shows_limit(admin_page, server):
    server.api.import_problem(build_tests_zip(SUM_TESTS), title="Large image")
    admin_page.goto("/admin/problems/problem/?q=Large+image")
    admin_page.get_by_role("link", name="Large image").click()
    admin_page.locator("input[accept^=image]").set_input_files(OVERSIZED_FILE)
    expect(admin_page.get_by_text("The request is over the limit of 10 MiB.")).to_be_visible()
