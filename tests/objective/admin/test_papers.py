import re

import pytest

from objective.admin.papers import PAPER_ROUTES
from objective.models import Paper, PaperSettings
from objective.services.versions import get_or_create_current_version
from problems.models import Tag
from tests.factories.papers import (
    get_paper_admin_url,
    get_question_ids,
    submit_answers,
)

ADD_URL = "/admin/objective/paper/add/"
PAPER_FORM = {
    "title": "Week 1",
    "difficulty": "easy",
    "visibility": "private",
    "paper_settings-TOTAL_FORMS": 1,
    "paper_settings-INITIAL_FORMS": 0,
    "paper_settings-0-key_release": "at_once",
    "paper_settings-0-partial_credit": "none",
}


def post_settings(client, paper, **values):
    fields = {"id": PaperSettings.for_paper(paper).pk, **values}
    form = {f"paper_settings-0-{name}": value for name, value in fields.items()}
    form["paper_settings-INITIAL_FORMS"] = 1
    return client.post(get_paper_admin_url("change", paper), PAPER_FORM | form, follow=True)


def test_add_creates_paper_owned_by_teacher(teacher_client, setter):
    response = teacher_client.post(
        ADD_URL, PAPER_FORM | {"paper_settings-0-max_attempts": 2, "_save": ""}
    )
    paper = Paper.objects.get()
    assert response.url == get_paper_admin_url("questions", paper)
    assert (paper.kind, paper.owner) == ("paper", setter)
    assert PaperSettings.for_paper(paper).max_attempts == 2


def test_add_rejects_algorithm_tag(teacher_client):
    tag = Tag.objects.create(name="Spoiler", kind="algorithm")
    response = teacher_client.post(ADD_URL, PAPER_FORM | {"tags": tag.pk})
    assert "cannot have an algorithm tag (Spoiler)" in response.text


def test_add_rejects_scheduled_release_without_time(teacher_client):
    response = teacher_client.post(
        ADD_URL, PAPER_FORM | {"paper_settings-0-key_release": "at_time"}
    )
    assert "Enter the time" in response.text


def test_change_settings_replaces_unused_version(teacher_client, paper):
    assert not get_or_create_current_version(paper).shuffles_options
    post_settings(teacher_client, paper, shuffles_options="on")
    assert get_or_create_current_version(paper).shuffles_options
    assert paper.paper_versions.count() == 1


def test_change_partial_credit_suggests_regrade(teacher_client, paper, two_attempts):
    response = post_settings(teacher_client, paper, partial_credit="subset")
    assert (
        f'<a href="{get_paper_admin_url("regrade", paper)}">Preview a regrade</a>' in response.text
    )


def test_delete_paper_with_attempts_requires_admin(
    teacher_client, make_client, admin, student, paper
):
    submit_answers(student, paper)
    assert teacher_client.post(get_paper_admin_url("delete", paper), {"post": "yes"}).context[
        "protected"
    ]
    make_client(admin).post(get_paper_admin_url("delete", paper), {"post": "yes"})
    assert not Paper.objects.exists()


def test_api_delete_paper_with_attempts_requires_admin(
    teacher_client, make_client, admin, student, paper
):
    submit_answers(student, paper)
    path = f"/api/v1/problems/{paper.uuid}"
    assert teacher_client.delete(path).status_code in (403, 409)
    assert make_client(admin).delete(path).status_code == 204


@pytest.mark.parametrize("route", [route.route for route in PAPER_ROUTES] + ["change/"])
def test_route_is_accessible_only_to_owner(
    make_client, teacher_client, student, other_setter, paper, route
):
    values = {
        "uuid": get_question_ids(paper)[0],
        "str": "csv",
        "int": str(submit_answers(student, paper).pk),
    }
    route = re.sub(r"<(\w+):\w+>", lambda match: values[match[1]], route)
    path = f"/admin/objective/paper/{paper.pk}/{route}"
    for user in (None, student, other_setter):
        client = make_client(user)
        for response in (client.get(path), client.post(path)):
            redirect_path = response.get("Location", "").partition("?")[0]
            assert response.status_code == 404 or redirect_path in ("/admin/login/", "/admin/")
    assert len(get_question_ids(paper)) == 3
    assert teacher_client.get(path).status_code in (200, 405)
