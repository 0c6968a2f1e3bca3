import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import sign_in, sign_up

expect.set_options(timeout=30_000)
CHROMIUM_COMMANDS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
)  # the lightest first


# Not session-scoped: while Playwright's event loop runs, Django rejects database calls.
@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, CHROMIUM_COMMANDS)), None)
    assert executable, "Chromium is not installed."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_page(browser, server):
    """Opens a page in a new browser context.

    Script errors, server errors, missing files, external requests and CSP violations fail the test.
    """
    contexts, errors = [], []

    def check_response(response):
        if response.status >= 500 or (response.status == 404 and "/static/" in response.url):
            errors.append(f"{response.status} {response.url}")

    def check_request(request):
        if not request.url.startswith((server.base_url, "data:")):
            errors.append(request.url)

    def check_message(message):
        if "Content Security Policy" in message.text:
            errors.append(f"{message.text} {message.location}")

    def create_page(**options):
        contexts.append(browser.new_context(base_url=server.base_url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", check_message)
        page.on("response", check_response)
        page.on("request", check_request)
        return page

    yield create_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def admin_page(open_page):
    return sign_in(open_page(), "admin")


@pytest.fixture
def student_page(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    return sign_up(page, f"student-{uuid.uuid4().hex[:8]}")
