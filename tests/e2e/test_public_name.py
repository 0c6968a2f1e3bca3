import re
import uuid

from playwright.sync_api import expect

from tests.factories.users import PASSWORD
from tests.support.browser import sign_in
from tests.support.cli import run_noj

CREATE_ACCOUNT_CODE = "User.objects.create_user({!r}, password={!r}, has_private_username=True)"


def test_roster_account_sets_public_name_from_ranking_page(open_page, server):
    student_number, public_name = f"n{uuid.uuid4().int}"[:12], f"owl-{uuid.uuid4().hex[:6]}"
    run_noj(
        "shell", "-c", CREATE_ACCOUNT_CODE.format(student_number, PASSWORD), **server.environment
    ).check_returncode()
    page = sign_in(open_page(), student_number)
    page.goto("/ranking/")
    page.get_by_role("link", name="Choose a public name").click()
    page.get_by_label("Name shown to others").fill(student_number)
    page.keyboard.press("Enter")
    expect(page.get_by_text("must not contain your student number")).to_be_visible()
    page.get_by_label("Name shown to others").fill(public_name)
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(f"/users/@{public_name}/$"))
