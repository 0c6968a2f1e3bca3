"""Email, two-factor and single sign-on, against a real SMTP server and OpenID provider."""

import email
import email.policy
import re
from types import SimpleNamespace

import pytest
import requests
from aiosmtpd.controller import Controller
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect
from werkzeug.exceptions import ServiceUnavailable

from bench.daemons import find_free_port
from tests.factories.users import PASSWORD
from tests.support.browser import sign_in, sign_up
from tests.support.servers import create_server
from tests.support.totp import generate_totp_code

PUBLIC_URL = "http://judge.example"


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def get_last_link_path(self):
        return re.search(f"{PUBLIC_URL}(/accounts/\\S+)", self[-1].get_content())[1]


@pytest.fixture(scope="module")
def external_services():
    claims = {"preferred_username": "ada", "email": "ada@school.example", "email_verified": True}
    smtp_server = Controller(inbox := Inbox(), hostname="127.0.0.1", port=find_free_port())
    smtp_server.start()
    with run_server_in_thread(user_claims=[User(sub="ada-1", claims=claims)]) as provider:
        issuer = f"http://localhost:{provider.server_port}"
        yield SimpleNamespace(
            inbox=inbox,
            smtp=f"smtp://127.0.0.1:{smtp_server.port}",
            issuer=issuer,
            provider=provider,
        )
    smtp_server.stop()


@pytest.fixture(scope="module")
def server(external_services):
    with create_server(
        NOJ_LANGUAGES="python3",
        NOJ_PUBLIC_URL=PUBLIC_URL,
        NOJ_EMAIL_URL=external_services.smtp,
        NOJ_OIDC_ISSUER=external_services.issuer,
        NOJ_OIDC_CLIENT_ID="judge",
        NOJ_OIDC_CLIENT_SECRET="secret",
        NOJ_OIDC_NAME="School",
    ) as server:
        yield server


def open_account_menu_link(page, link_name):
    page.locator(".account summary").last.click()
    page.get_by_role("link", name=link_name).click()


def reauthenticate(page):
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Confirm").click()


def test_password_reset_succeeds_by_email(open_page, external_services):
    page = sign_up(open_page(), "forgetful")
    open_account_menu_link(page, "Email address")
    page.get_by_role("textbox").fill("me@home.example")
    page.get_by_role("button", name="Change Email").click()
    reauthenticate(page)
    expect(page.get_by_role("status")).to_contain_text("sent")
    page.goto(external_services.inbox.get_last_link_path())
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("status")).to_contain_text("confirmed")

    page = open_page()
    page.goto("/accounts/login/")
    page.get_by_role("link", name="Forgot your password?").click()
    page.get_by_label("Email").fill("me@home.example")
    page.get_by_role("button", name="Reset").click()
    page.wait_for_url("**/done/")
    assert external_services.inbox[-1]["To"] == "me@home.example"
    page.goto(link := external_services.inbox.get_last_link_path())
    for field in page.get_by_label("New Password").all():
        field.fill("remembered at last 5")
    page.keyboard.press("Enter")
    page.wait_for_url("**/key/done/")
    page.goto(link)
    expect(page.get_by_role("heading")).to_have_text("Bad Token")
    page.goto("/accounts/login/")
    page.get_by_label("Username").fill("forgetful")
    page.get_by_label("Password").fill("remembered at last 5")
    page.keyboard.press("Enter")
    page.wait_for_url("/problems/")


def test_login_requires_code_after_two_factor_setup(open_page):
    page = sign_up(open_page(), "careful")
    open_account_menu_link(page, "Two-factor authentication")
    page.get_by_role("link", name="Activate").click()
    reauthenticate(page)
    secret = page.get_by_label("Authenticator secret").input_value()
    page.get_by_label("Authenticator code").fill(generate_totp_code(secret))
    page.get_by_role("button", name="Activate").click()
    recovery_code = page.get_by_label("Unused codes").input_value().split()[0]

    for code in (generate_totp_code(secret, steps_ahead=1), recovery_code):
        page = open_page()
        page.goto("/accounts/login/")
        page.get_by_label("Username").fill("careful")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_label("Code").fill(code)
        page.keyboard.press("Enter")
        page.wait_for_url("/problems/")


def test_single_sign_on_creates_student_once(browser, server):
    for _ in range(2):
        with browser.new_context(base_url=server.base_url) as context:
            # The provider's page links an external stylesheet.
            context.route("https://**", lambda route: route.abort())
            page = context.new_page()
            page.goto("/accounts/login/")
            page.get_by_role("button", name="Sign in with School").click()
            page.get_by_role("button", name="ada-1").click()
            expect(page.locator(".account summary").last).to_have_text("ada")
            expect(page.get_by_role("link", name="Admin")).to_have_count(0)
            page.goto("/accounts/tokens/new/")  # with no password to confirm
            expect(page.get_by_role("heading")).to_have_text("New token")


def post_form(session, url, **fields):
    session.get(url)
    return session.post(url, {"csrfmiddlewaretoken": session.cookies["csrftoken"], **fields})


def log_in_with_provider(
    server, external_services, subject_id, *, session=None, process="login", **claims
):
    """Return the response that the login ends with."""
    requests.put(f"{external_services.issuer}/users/{subject_id}", json=claims).raise_for_status()
    session = session or requests.Session()
    consent_response = post_form(
        session, f"{server.base_url}/accounts/oidc/sso/login/", process=process
    )
    return session.post(consent_response.url, {"sub": subject_id})


def test_single_sign_on_does_not_match_account_by_username_or_email(server, external_services):
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    signup_url = f"{server.base_url}/accounts/signup/"
    post_form(
        requests.Session(), signup_url, username="grace", email="g@school.example", **passwords
    )
    response = log_in_with_provider(server, external_services, "g-1", preferred_username="grace")
    assert response.url.endswith("/problems/")
    assert not re.search(r">\s*grace\s*<", response.text)
    claims = {"email": "g@school.example", "email_verified": True}
    assert log_in_with_provider(server, external_services, "g-2", **claims).url.endswith(
        "/connections/signup/"
    )


@pytest.mark.parametrize(
    ("claims", "username"),
    [
        ({"preferred_username": "20270001"}, "20270001"),
        ({"preferred_username": "20270002"}, "20270002"),  # the format is reserved by now
        ({"preferred_username": "20270002", "email": "s20270002@school.example"}, "s20270002"),
        ({"email": "b27dccn003@school.example"}, "b27dccn003"),
    ],
)
def test_single_sign_on_keeps_student_number_private(server, external_services, claims, username):
    page = log_in_with_provider(server, external_services, "-".join(claims.values()), **claims)
    assert f"<summary>{username}</summary>" in page.text
    assert f"/users/@{username}/" not in page.text  # the menu links to a profile if there is one
    assert "/accounts/public-name/" in page.text


def test_single_sign_on_requires_code_with_two_factor(server, external_services):
    log_in_with_provider(server, external_services, "t-1", session=(session := requests.Session()))
    page = session.get(activation_url := f"{server.base_url}/accounts/2fa/totp/activate/")
    secret = re.search(r'value="([A-Z2-7]{32})"', page.text)[1]
    session.post(
        activation_url,
        {"csrfmiddlewaretoken": session.cookies["csrftoken"], "code": generate_totp_code(secret)},
    )
    assert "/2fa/authenticate/" in log_in_with_provider(server, external_services, "t-1").url


def test_single_sign_on_returns_503_when_provider_is_down(server, external_services, monkeypatch):
    monkeypatch.setattr(external_services.provider, "app", ServiceUnavailable())
    page = post_form(requests.Session(), f"{server.base_url}/accounts/oidc/sso/login/")
    assert (page.status_code, "sign-in service cannot be reached" in page.text) == (503, True)


def test_token_authenticates_api_until_revoked(open_page, server):
    page = sign_in(open_page(), "admin")
    open_account_menu_link(page, "API tokens")
    page.get_by_role("link", name="New token").click()
    reauthenticate(page)
    page.get_by_label("Name").fill("Grading script")
    page.get_by_role("button", name="Create token").click()
    headers = {"Authorization": f"Bearer {page.get_by_label('Copy it now').input_value()}"}
    assert requests.get(f"{server.base_url}/api/v1/submissions", headers=headers).ok
    page.get_by_role("link", name="Back to your tokens").click()
    page.get_by_role("row", name="Grading script").get_by_role("button").click()
    expect(page.get_by_role("status")).to_have_text("The token was revoked.")
    assert not requests.get(f"{server.base_url}/api/v1/submissions", headers=headers).ok


def test_status_page_shows_healthy_components(admin_page):
    admin_page.goto("/admin/")
    admin_page.get_by_role("link", name="Status", exact=True).click()
    expect(admin_page.get_by_text("Online", exact=True)).to_be_visible()
    expect(admin_page.locator(".components .failing")).to_have_count(0)
