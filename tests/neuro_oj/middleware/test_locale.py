import re

import pytest
from django.utils import translation

from courses.services.courses import create_course
from courses.services.enrollments import join_course
from tests.factories.contests import create_activity, join_activity


@pytest.mark.parametrize(
    ("site_language", "cookie", "accept_language", "page_language", "api_language"),
    [
        ("auto", "", "", "en", "en"),
        ("auto", "", "zh-CN,zh;q=0.9", "zh-hans", "zh-hans"),
        ("auto", "", "fr, en;q=0.5, vi-VN;q=0.8", "vi", "vi"),
        ("auto", "", "vi;q=0, fr", "en", "en"),
        ("auto", "../xx", ";;", "en", "en"),
        ("vi", "", "", "vi", "en"),
        ("vi", "", "*", "vi", "en"),
        ("vi", "", "en-US", "vi", "en"),
        ("vi", "zh-hans", "en-US", "zh-hans", "zh-hans"),
    ],
)
def test_language_follows_cookie_then_setting_then_header(
    db, client, settings, site_language, cookie, accept_language, page_language, api_language
):
    settings.SITE_LANGUAGE, client.cookies["language"] = site_language, cookie
    headers = {"Accept-Language": accept_language}
    response = client.get("/problems/", headers=headers)
    assert f'<html lang="{page_language}">' in response.text
    assert {"Accept-Language", "Cookie"} <= set(response["Vary"].split(", "))
    assert client.get("/api/v1/problems", headers=headers)["Content-Language"] == api_language
    assert translation.get_language() == "en"


@pytest.mark.parametrize(
    ("referer", "expected_url"),
    [("http://testserver/ranking/?page=2",) * 2, ("http://elsewhere.test/", "/"), ("", "/")],
)
def test_switch_language_redirects_only_to_same_site(client, referer, expected_url):
    response = client.get("/language/vi/", headers={"Referer": referer})
    assert (response["Location"], response.cookies["language"].value) == (expected_url, "vi")


def test_switch_language_works_during_exam(make_client, setter, student, problem):
    course = create_course("Algorithms", teacher=setter)
    join_course(student, course.join_code)
    exam = create_activity("exam", course, [problem], author=setter)
    join_activity(exam, student)
    client = make_client(student)
    response = client.get("/language/vi/", follow=True)
    assert response.redirect_chain[-1][0] == exam.get_absolute_url()
    assert '<html lang="vi">' in response.text
    assert client.get("/language/vi.js").status_code == 200


def test_javascript_catalog_is_immutable_and_needs_no_query(
    make_client, student, django_assert_num_queries
):
    client = make_client(student)
    html = client.get("/problems/", headers={"Accept-Language": "vi"}).text
    with django_assert_num_queries(0):
        response = client.get(re.search(r'src="(/language/vi\.js[^"]+)', html)[1])
    assert "immutable" in response["Cache-Control"]
    assert '"Today": "H\\u00f4m nay"' in response.text


def test_javascript_catalog_is_not_cached_for_other_version(client):
    assert client.get("/language/vi.js?v=older")["Cache-Control"] == "no-cache"
