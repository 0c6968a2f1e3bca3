import pytest

from tests.factories.papers import (
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    get_question_ids,
    send_json,
)


def test_owner_can_create_update_and_delete_question(teacher_client, paper):
    path = f"problems/{paper.uuid}/questions"
    response = send_json(teacher_client, "post", path, TRUE_FALSE_QUESTION | {"answer": [False]})
    created = response.json()["data"]
    assert (response.status_code, created["sort_order"], created["answer"]) == (201, 3, [False])
    updated = send_json(
        teacher_client, "put", f"{path}/{created['id']}", SINGLE_CHOICE_QUESTION
    ).json()["data"]
    assert (updated["id"], updated["sort_order"], updated["answer"]) == (created["id"], 3, ["B"])
    assert teacher_client.delete(f"/api/v1/{path}/{created['id']}").status_code == 204
    assert len(teacher_client.get(f"/api/v1/{path}").json()["data"]) == 3


@pytest.mark.parametrize(("field", "value"), [("sort_order", 0), ("answer", ["Z"])])
def test_create_reports_invalid_field(teacher_client, paper, field, value):
    response = send_json(
        teacher_client,
        "post",
        f"problems/{paper.uuid}/questions",
        SINGLE_CHOICE_QUESTION | {field: value},
    )
    assert response.json()["errors"][0]["field"] == field


def test_create_rejects_array_body(teacher_client, paper):
    assert (
        send_json(
            teacher_client, "post", f"problems/{paper.uuid}/questions", [SINGLE_CHOICE_QUESTION]
        ).status_code
        == 400
    )


def test_writes_return_403_for_other_setter(make_client, other_setter, paper):
    client, path = make_client(other_setter), f"problems/{paper.uuid}/questions"
    assert send_json(client, "post", path, TRUE_FALSE_QUESTION).status_code == 403
    assert (
        send_json(
            client, "put", f"{path}/{get_question_ids(paper)[0]}", TRUE_FALSE_QUESTION
        ).status_code
        == 403
    )
    assert client.delete(f"/api/v1/{path}/{get_question_ids(paper)[0]}").status_code == 403


def test_delete_returns_404_for_question_of_other_paper(
    make_client, other_setter, paper, make_paper
):
    own_paper = make_paper(owner=other_setter)
    url = f"/api/v1/problems/{own_paper.uuid}/questions/{get_question_ids(paper)[0]}"
    assert make_client(other_setter).delete(url).status_code == 404
