import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from problems.models import Problem
from remote.models import RemoteSite
from tests.factories.users import PASSWORD

ADD_PROBLEM_URL = reverse("admin:remote_remoteproblem_add")


def build_problem_form(site, **changes):
    return {"site": site.pk, "remote_id": "P1", "full_score": 100, **changes}


def test_add_problem_copies_remote_problem(remote_judge, site, setter, make_client):
    samples = [{"input": "``` 1\n", "output": "3\n"}]
    remote_judge.problem |= {"samples": samples, "time_limit_ms": 10**9}
    make_client(setter).post(ADD_PROBLEM_URL, build_problem_form(site))
    problem = Problem.objects.get()
    assert (problem.title, problem.visibility, problem.owner) == ("Sums", "private", setter)
    assert problem.remote_problem.remote_id == "remote-1"
    assert problem.remote_problem.languages == {"python3": ""}
    assert f'src="{remote_judge.base_url}/pictures/1"' in problem.statement_html
    assert "``` 1" in problem.statement_html


@pytest.mark.parametrize(
    ("fields", "expected_error"),
    [
        ({"runtime_config": None}, "can edit this problem"),
        ({"kind": "remote"}, "forwards this problem"),
        ({"is_objective": True}, "Only source code"),
        ({"submission_mode": "artifact"}, "Only source code"),
        ({"has_support_package": False}, "no tests"),
        ({"id": None}, "at data.id"),
    ],
)
def test_add_problem_rejects_unsupported_problem(
    remote_judge, site, setter, make_client, fields, expected_error
):
    remote_judge.problem |= fields
    response = make_client(setter).post(ADD_PROBLEM_URL, build_problem_form(site))
    assert expected_error in response.text
    assert not Problem.objects.exists()


@pytest.mark.parametrize(
    ("changes", "expected_title"), [({}, "Sums"), ({"copy_statement": "on"}, "New")]
)
def test_change_problem_copies_statement_only_on_request(
    remote_judge, site, linked_problem, setter, make_client, changes, expected_title
):
    url = reverse("admin:remote_remoteproblem_change", args=[linked_problem.pk])
    remote_judge.problem["title"] = "New"
    make_client(setter).post(url, build_problem_form(site, full_score=10, **changes))
    assert Problem.objects.get().title == expected_title


def test_change_problem_rejects_unknown_remote_id(site, linked_problem, setter, make_client):
    url = reverse("admin:remote_remoteproblem_change", args=[linked_problem.pk])
    response = make_client(setter).post(url, build_problem_form(site, remote_id="P2"))
    assert "has no problem P2" in response.text


def test_site_pages_require_superuser(linked_problem, site, other_setter, make_client):
    other_setter.user_permissions.set(Permission.objects.filter(content_type__app_label="remote"))
    client = make_client(other_setter)
    for name, args in [("add", []), ("changelist", []), ("change", [site.pk])]:
        assert client.get(reverse(f"admin:remote_remotesite_{name}", args=args)).status_code == 403
    assert site.base_url not in client.get(ADD_PROBLEM_URL).text
    problem_url = reverse("admin:remote_remoteproblem_change", args=[linked_problem.pk])
    assert client.get(problem_url).status_code == 404


def test_site_form_neither_shows_password_nor_sends_it_to_new_url(site, admin, make_client):
    client, url = make_client(admin), reverse("admin:remote_remotesite_change", args=[site.pk])
    assert PASSWORD not in client.get(url).text
    form = {"name": "New", "protocol": site.protocol, "base_url": site.base_url, "username": "bot"}
    assert "Enter the password" in client.post(url, form | {"base_url": "http://127.0.0.1:1"}).text
    client.post(url, form)
    saved_site = RemoteSite.objects.get()
    assert (saved_site.name, saved_site.password) == ("New", PASSWORD)
