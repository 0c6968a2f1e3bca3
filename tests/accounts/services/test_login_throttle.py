import time

import pytest
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.account.views import password_reset_from_key
from django.test import Client
from django.urls import include, path, re_path

from accounts.issued_passwords import generate_password
from accounts.services import login_throttle
from accounts.services.login_throttle import (
    CODE_LIMITS,
    PASSWORD_LIMITS,
    WINDOW_S,
    AttemptLimits,
    throttle_password_attempt,
)
from courses.services.courses import create_course
from courses.services.enrollments import join_course
from courses.services.passwords import reset_passwords
from tests.factories.users import PASSWORD
from tests.support.accounts import post_api_login
from tests.support.totp import generate_totp_code

# These are only values of REMOTE_ADDR: the test client opens no connection.
LAB_IP, HOME_IP, OUTSIDE_IP = "192.0.2.1", "192.0.2.2", "198.51.100.1"
NEW_PASSWORD = "another password 77"

urlpatterns = [  # the reset route exists only on a site that sends mail
    re_path(
        r"^reset/(?P<uidb36>\w+)-(?P<key>.+)/$",
        password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("reset-done/", password_reset_from_key, name="account_reset_password_from_key_done"),
    path("", include("neuro_oj.urls")),
]


def log_in(ip_address, password=PASSWORD, *, username="student", client=None):
    form = {"login": username, "password": password}
    response = (client or Client()).post("/accounts/login/", form, REMOTE_ADDR=ip_address)
    return response.status_code == 302


def guess_passwords(ip_address, count=PASSWORD_LIMITS.per_browser, username="student"):
    return [
        post_api_login(username, "guess", ip_address=ip_address).status_code for _ in range(count)
    ]


def guess_from_many_networks(username="student"):
    return [
        status
        for index in range(8)
        for status in guess_passwords(f"198.51.100.{index}", username=username)
    ]


@pytest.fixture
def course(setter, student):
    course = create_course("Algorithms", teacher=setter)
    join_course(student, course.join_code)
    return course


def reset_as_teacher(course, teacher):
    enrollment_ids = list(course.students.values_list("pk", flat=True))
    return [
        credential.password
        for credential in reset_passwords(course, enrollment_ids, author=teacher)
    ]


def test_login_succeeds_when_other_network_guesses(student):
    assert guess_passwords(OUTSIDE_IP, 80) == [401] * 10 + [429] * 70
    assert not log_in(OUTSIDE_IP)
    assert log_in(LAB_IP)
    assert post_api_login(ip_address=LAB_IP).status_code == 200


def test_admin_login_succeeds_when_other_network_guesses(admin):
    guess_passwords(OUTSIDE_IP, 20, "admin")
    client = Client(REMOTE_ADDR=HOME_IP)
    login_url = client.get("/admin/", follow=True).redirect_chain[-1][0]
    response = client.post(login_url, {"login": "admin", "password": PASSWORD}, follow=True)
    assert response.redirect_chain[-1][0] == "/admin/"


def test_staff_guesses_are_bounded_across_networks(setter):
    assert guess_from_many_networks("setter").count(401) == PASSWORD_LIMITS.per_pool


def test_login_succeeds_from_unknown_network_during_distributed_guessing(student):
    guess_from_many_networks()
    assert not log_in(HOME_IP, "typo")
    assert log_in(HOME_IP)


@pytest.mark.parametrize("address_format", ["203.0.113.9", "2001:db8:1:{}::1"])
def test_guesses_are_bounded_by_reserve_when_pool_is_full(student, address_format):
    guess_from_many_networks()
    statuses = [guess_passwords(address_format.format(index), 1)[0] for index in range(10)]
    assert statuses.count(401) == PASSWORD_LIMITS.reserve


def test_guesses_are_bounded_within_ipv6_prefix(student):
    statuses = [guess_passwords(f"2001:db8::{index}", 1)[0] for index in range(15)]
    assert statuses.count(401) == PASSWORD_LIMITS.per_browser


def test_throttle_treats_unknown_username_like_existing_one(student):
    assert guess_passwords(OUTSIDE_IP, 12, "nobody") == guess_passwords(OUTSIDE_IP, 12)


def test_throttle_expires_after_window(student, monkeypatch):
    guess_passwords(LAB_IP)
    expiry_time = time.time() + WINDOW_S + 1
    monkeypatch.setattr(time, "time", lambda: expiry_time)
    assert log_in(LAB_IP)


def test_successful_logins_are_not_counted(student):
    assert all(log_in(LAB_IP) for _ in range(12))


def test_staff_login_succeeds_from_known_network_during_distributed_guessing(setter, admin):
    assert log_in(HOME_IP, username="admin")
    guess_from_many_networks("setter")
    assert log_in(HOME_IP, username="setter")
    assert not log_in("203.0.113.9", username="setter")


def test_login_of_ordinary_account_does_not_make_network_known(setter, classmate):
    guess_from_many_networks("setter")
    assert log_in("203.0.113.9", username="classmate")
    assert guess_passwords("203.0.113.9", 1, "setter") == [429]


def test_login_succeeds_from_known_browser_when_its_network_is_throttled(student, classmate):
    browsers = {"student": Client(), "classmate": Client()}
    for username, browser in browsers.items():
        log_in(HOME_IP, username=username, client=browser)
        browser.post("/accounts/logout/")
    for _ in range(PASSWORD_LIMITS.per_network):
        log_in(LAB_IP, "guess", client=open_new_browser())
    assert not log_in(LAB_IP, client=browsers["classmate"])
    assert log_in(LAB_IP, client=browsers["student"])


def open_new_browser():
    browser = Client()
    browser.get("/accounts/login/")
    return browser


def test_login_succeeds_in_new_browser_when_other_browser_guesses(student):
    other_browser = open_new_browser()
    for _ in range(30):
        log_in(LAB_IP, "guess", client=other_browser)
    guess_passwords(LAB_IP, 30)
    assert not log_in(LAB_IP, client=other_browser)
    assert log_in(LAB_IP, client=open_new_browser())


def test_guesses_are_bounded_when_cookies_are_discarded(student):
    for _ in range(PASSWORD_LIMITS.per_network):
        log_in(OUTSIDE_IP, "guess", client=open_new_browser())
    assert not log_in(OUTSIDE_IP, client=open_new_browser())
    assert log_in(HOME_IP)


def test_login_succeeds_after_many_failures_for_other_usernames(student):
    for index in range(1001):
        guess_passwords(LAB_IP, 1, f"nobody{index}")
    assert log_in(LAB_IP)


def test_issued_password_works_while_same_network_keeps_guessing(course, setter, rf):
    [password] = reset_as_teacher(course, setter)
    guess_passwords(LAB_IP, 20)
    guess_from_many_networks()
    request = rf.post("/", REMOTE_ADDR=LAB_IP)
    for index in range(1001):
        request.COOKIES["csrftoken"] = str(index)
        assert throttle_password_attempt(request, "student", generate_password())
    assert log_in(LAB_IP, password, client=open_new_browser())


def test_issued_password_guesses_are_bounded(student, monkeypatch):
    monkeypatch.setattr(login_throttle, "ISSUED_PASSWORD_LIMITS", AttemptLimits("issued", 2))
    statuses = [
        post_api_login(password=generate_password(), ip_address=LAB_IP).status_code
        for _ in range(3)
    ]
    assert statuses == [401, 401, 429]


def test_teacher_reset_unlocks_account(course, setter, monkeypatch):
    monkeypatch.setattr(login_throttle, "ISSUED_PASSWORD_LIMITS", AttemptLimits("issued", 1))
    post_api_login(password=generate_password(), ip_address=LAB_IP)
    assert post_api_login(password=generate_password(), ip_address=LAB_IP).status_code == 429
    assert log_in(LAB_IP, *reset_as_teacher(course, setter))


def test_admin_reset_unlocks_account(student, admin, make_client):
    guess_passwords(LAB_IP)
    form = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD, "usable_password": "true"}
    make_client(admin).post(f"/admin/accounts/user/{student.pk}/password/", form)
    assert log_in(LAB_IP, NEW_PASSWORD)


def test_mail_reset_unlocks_account_while_guessing_continues(student, settings):
    settings.ROOT_URLCONF = __name__
    guess_passwords(HOME_IP)
    client = Client(REMOTE_ADDR=HOME_IP)
    reset_url = (
        f"/reset/{user_pk_to_url_str(student)}-{default_token_generator.make_token(student)}/"
    )
    client.post(client.get(reset_url).url, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    guess_from_many_networks()
    assert log_in(HOME_IP, NEW_PASSWORD)


def test_two_factor_login_succeeds_when_codes_are_guessed_elsewhere(totp_secret):
    for _ in range(30):
        post_api_login(ip_address=OUTSIDE_IP, code="000000x")
    client = Client(REMOTE_ADDR=LAB_IP)
    log_in(LAB_IP, client=client)
    response = client.post("/accounts/2fa/authenticate/", {"code": generate_totp_code(totp_secret)})
    assert response.url == "/problems/"


def test_code_guesses_are_bounded_across_networks(totp_secret):
    errors = [
        post_api_login(ip_address=f"198.51.100.{index}", code="000000x").json()["error"]
        for index in range(20)
    ]
    assert sum("Too many" not in error for error in errors) == CODE_LIMITS.per_pool


def test_two_factor_page_is_throttled(totp_secret):
    client = Client()
    log_in(LAB_IP, client=client)
    for code in [*["000000x"] * CODE_LIMITS.per_browser, generate_totp_code(totp_secret)]:
        response = client.post("/accounts/2fa/authenticate/", {"code": code})
    assert "Too many" in response.text


def test_reset_unlocks_two_factor(totp_secret, course, setter):
    for _ in range(CODE_LIMITS.per_browser):
        post_api_login(ip_address=LAB_IP, code="000000x")
    [password] = reset_as_teacher(course, setter)
    assert (
        post_api_login(
            password=password, ip_address=LAB_IP, code=generate_totp_code(totp_secret)
        ).status_code
        == 200
    )


def test_throttle_is_shared_by_site_api_and_admin_for_one_account(student, classmate):
    for _ in range(5):
        assert not log_in(LAB_IP, "guess")
        assert post_api_login("STUDENT", "guess", ip_address=LAB_IP).status_code == 401
    assert not log_in(LAB_IP)
    assert post_api_login(ip_address=LAB_IP).json()["code"] == "RATE_LIMITED"
    form = {"username": "student", "password": PASSWORD}
    response = Client().post("/admin/login/", form, REMOTE_ADDR=LAB_IP)
    assert response.url.startswith("/accounts/login/")
    assert log_in(LAB_IP, username="classmate")


def test_login_succeeds_when_many_users_of_one_network_mistype(make_user):
    usernames = [make_user(f"student{index}").username for index in range(35)]
    for username in usernames:
        assert not log_in(LAB_IP, "typo", username=username)
    assert all(log_in(LAB_IP, username=username) for username in usernames)
