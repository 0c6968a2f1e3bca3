import pytest

from tests.factories.papers import (
    CORRECT_ANSWERS,
    SECRET_EXPLANATION,
    build_answers,
    get_question_ids,
    get_scores,
    send_json,
    submit_answers,
    update_paper_settings,
)


def post_answers(client, paper, answers, **fields):
    path = f"problems/{paper.display_id}/submit"
    return send_json(client, "post", path, {"answers": answers, **fields})


def get_attempt_data(client, attempt_id):
    return client.get(f"/api/v1/problems/submissions/{attempt_id}").json()["data"]


def get_list_summary(client, query):
    data = client.get(f"/api/v1/problems/submissions?{query}").json()["data"]
    return [row["score"] for row in data["data"]], data["total"], data["best_score"]


def test_submit_returns_score_and_details(student_client, paper):
    response = post_answers(
        student_client, paper, build_answers(paper, "A", "CA", True) | {"unknown": ["A"]}
    )
    data, (first_id, _, third_id) = response.json()["data"], get_question_ids(paper)
    assert response.status_code == 201
    assert (data["score"], data["score_db"]) == (66.67, 6667)
    assert (data["correct_count"], data["total_count"], data["contest_mode"]) == (2, 3, False)
    assert data["details"][first_id] == {
        "correct": False,
        "given": ["A"],
        "expected": ["B"],
        "explanation": f"{SECRET_EXPLANATION} one",
    }
    assert data["details"][third_id]["expected"] == [True]


def test_detail_matches_submit_response(student_client, paper):
    result = post_answers(student_client, paper, build_answers(paper, "A", "CA", True)).json()[
        "data"
    ]
    detail = get_attempt_data(student_client, result["submission_id"])
    assert (detail["score"], detail["submission_type"]) == (6667, "practice")
    assert (detail["details"], detail["answers"][get_question_ids(paper)[2]]) == (
        result["details"],
        [True],
    )


def test_submit_scores_zero_for_omitted_unknown_and_non_boolean_answers(student_client, paper):
    first_id, _, third_id = get_question_ids(paper)
    data = post_answers(student_client, paper, {first_id: ["B", "Z"], third_id: ["true"]}).json()[
        "data"
    ]
    assert data["score"] == 0
    assert [detail["given"] for detail in data["details"].values()] == [["B", "Z"], [], ["true"]]


@pytest.mark.parametrize("answer", [[], "B", None, [1], [["B"]], ["B"] * 27, ["\0"], ["\ud800"]])
def test_submit_rejects_malformed_answer(student_client, paper, answer):
    response = post_answers(student_client, paper, {get_question_ids(paper)[0]: answer})
    assert (response.status_code, response.json()["errors"][0]["field"]) == (400, "answers")
    assert get_scores(paper) == []


def test_submit_rejects_malformed_contest_id(student_client, paper):
    assert (
        "not a valid contest ID"
        in post_answers(student_client, paper, {}, contest_id="1").json()["error"]
    )


def test_submit_rejects_paper_without_questions(student_client, make_paper):
    assert "no questions" in post_answers(student_client, make_paper([]), {}).json()["error"]


def test_submit_returns_404_for_private_paper_or_other_problem(student_client, make_paper, problem):
    assert post_answers(student_client, make_paper(visibility="private"), {}).status_code == 404
    assert post_answers(student_client, problem, {}).status_code == 404


def test_submit_requires_authentication(make_client, paper):
    assert post_answers(make_client(None), paper, {}).status_code == 401


def test_submit_enforces_attempt_limit_except_for_editor(
    student_client, teacher_client, paper, settings
):
    settings.SUBMISSIONS_PER_MINUTE = 2
    update_paper_settings(paper, max_attempts=1)
    assert [post_answers(student_client, paper, {}).status_code for _ in range(2)] == [201, 400]
    assert [post_answers(teacher_client, paper, {}).status_code for _ in range(3)] == [201] * 3


def test_submit_enforces_rate_limit(student_client, paper, settings):
    settings.SUBMISSIONS_PER_MINUTE = 2
    assert [post_answers(student_client, paper, {}).status_code for _ in range(2)] == [201, 201]
    assert 0 < post_answers(student_client, paper, {}).json()["retry_after"] <= 60


def test_list_returns_own_attempts_and_best_score(student_client, student, classmate, paper):
    submit_answers(student, paper, *CORRECT_ANSWERS)
    submit_answers(student, paper, "B")
    submit_answers(classmate, paper)
    assert get_list_summary(student_client, "") == ([3333, 10000], 2, None)
    assert get_list_summary(student_client, f"paper_id={paper.uuid}&per_page=1") == (
        [3333],
        2,
        10000,
    )
    assert get_list_summary(student_client, "page=9") == ([], 2, None)


def test_list_returns_other_users_attempts_only_to_admin(
    student_client, make_client, admin, classmate, paper
):
    submit_answers(classmate, paper)
    assert get_list_summary(student_client, f"user_id={classmate.pk}") == ([], 0, None)
    assert get_list_summary(make_client(admin), f"user_id={classmate.pk}") == ([0], 1, None)


def test_detail_returns_404_for_other_students_attempt(student_client, classmate, paper):
    attempt = submit_answers(classmate, paper)
    assert student_client.get(f"/api/v1/problems/submissions/{attempt.uuid}").status_code == 404
