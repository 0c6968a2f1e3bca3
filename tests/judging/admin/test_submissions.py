import re
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from judging.admin.submissions import SubmissionAdmin
from problems.models import Problem
from tests.factories.submissions import insert_submission

CHANGELIST_URL = "/admin/judging/submission/"


@pytest.fixture
def problem(setter):
    return Problem.objects.create(title="Sums", owner=setter, visibility="public")


def test_changelist_filters_and_searches(setter_client, student, classmate, problem):
    accepted = insert_submission(student, problem, "AC")
    pending = insert_submission(classmate, problem)
    for query, expected in {
        "verdict=AC": [accepted],
        "verdict=none": [pending],
        "q=Classmate": [pending],
        "q=u1": [pending, accepted],
        "q=other": [],
    }.items():
        response = setter_client.get(f"{CHANGELIST_URL}?{query}")
        assert list(response.context["cl"].result_list) == expected


def test_changelist_pages_in_both_directions_and_counts_on_request(
    make_client, admin, student, problem, monkeypatch
):
    monkeypatch.setattr(SubmissionAdmin, "list_per_page", 2)
    now, client = timezone.now(), make_client(admin)
    ages_in_days = (9, 1, 2, 8, 0, 0)  # not in primary key order
    pks = [
        insert_submission(student, problem, created_at=now - timedelta(days=age)).pk
        for age in ages_in_days
    ]
    response = client.get(CHANGELIST_URL, {"created_at__gte": now - timedelta(days=7)})
    indexes_per_page = []
    for label in ("Older", "Newer", "Oldest", "Newest", "Show total count"):
        query = unescape(re.search(f'href="([^"]*)"[^>]*>{label}<', response.text)[1])
        response = client.get(CHANGELIST_URL + query)
        indexes_per_page.append([pks.index(row.pk) for row in response.context["cl"].result_list])
    assert indexes_per_page == [[2, 1], [5, 4], [2, 1], [5, 4], [5, 4]]
    assert response.context["cl"].result_count == 4
    assert '<input type="checkbox" id="action-toggle"' in response.text


def test_changelist_redirects_when_cursor_overflows(make_client, admin):
    assert make_client(admin).get(CHANGELIST_URL, {"before": "9" * 30}).url.endswith("?e=1")


def test_changelist_caches_sidebar_per_permission_set(make_client, admin, setter):
    pages = [make_client(user).get(CHANGELIST_URL).text for user in (admin, setter)]
    assert ["/admin/accounts/user/" in page for page in pages] == [True, False]


def test_rejudge_action_affects_only_editable_problems(
    make_client, student, setter_client, other_setter, problem
):
    submission = insert_submission(student, problem, "AC")
    form = {"action": "rejudge_selected", "_selected_action": [submission.pk]}
    make_client(other_setter).post(CHANGELIST_URL, form)
    assert submission.judgements.count() == 1
    setter_client.post(CHANGELIST_URL, form)
    assert submission.judgements.count() == 2
