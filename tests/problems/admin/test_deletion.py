import pytest

from judging.services.submissions import create_submission
from problems.models import Problem
from tests.factories.contests import create_activity
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.problem_editor import build_editor_url


@pytest.fixture
def submission(student, problem):
    return create_submission(student, problem, language="python3", code=ACCEPTED_CODE)


@pytest.fixture
def contest(other_setter, problem):
    return create_activity("contest", None, [problem], author=other_setter, title="<Secret> cup")


def post_deletion(client, problem):
    return client.post(build_editor_url(problem, "delete"), {"post": "yes"})


def test_delete_rejects_owner_when_others_have_submitted(owner_client, problem, submission):
    assert "Make it private, or ask an admin." in post_deletion(owner_client, problem).text
    assert Problem.objects.exists()


def test_delete_allows_admin_when_others_have_submitted(make_client, admin, problem, submission):
    post_deletion(make_client(admin), problem)
    assert not Problem.objects.exists()


def test_delete_rejects_co_editor(co_editor_client, problem):
    assert "Only its owner may delete" in post_deletion(co_editor_client, problem).text
    assert Problem.objects.exists()


def test_delete_error_hides_activity_of_other_user(owner_client, problem, contest):
    html = post_deletion(owner_client, problem).text
    assert "is part of someone else" in html
    assert "Secret" not in html
    assert Problem.objects.exists()


def test_bulk_delete_error_links_activity_for_admin(make_client, admin, problem, contest):
    data = {"action": "delete_selected", "_selected_action": problem.pk, "post": "yes"}
    html = make_client(admin).post("/admin/problems/problem/", data).text
    assert "&lt;Secret&gt; cup</a>. Remove it from there first." in html
    assert Problem.objects.exists()
