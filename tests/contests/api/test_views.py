from contests.services.deadlines import process_all_deadlines
from tests.factories.contests import (
    create_judged_submission,
    get_scoreboard,
    join_activity,
)
from tests.factories.papers import CORRECT_ANSWERS, SECRET_EXPLANATION, build_answers, send_json
from tests.factories.sum_problem import ACCEPTED_CODE


def post_json(client, path, body):
    return send_json(client, "post", path, body)


def test_enter_starts_time_limit_only_on_request(make_contest, student_client):
    path = f"contests/{make_contest(duration_minutes=30).uuid}/enter"
    responses = [
        post_json(student_client, path, body).json()["data"] for body in ({}, {}, {"start": True})
    ]
    assert [len(response["problems"]) for response in responses] == [0, 0, 1]


def post_code(client, contest, problem_id):
    body = {"language": "python3", "code": ACCEPTED_CODE, "problem_id": str(problem_id)}
    return post_json(client, f"contests/{contest.uuid}/submit", body)


def test_enter_returns_problems(make_contest, student_client, problem):
    data = post_json(student_client, f"contests/{make_contest().uuid}/enter", {}).json()["data"]
    assert data["problems"][0]["id"] == str(problem.uuid)


def test_submit_returns_403_before_registration(make_contest, student_client, problem):
    assert post_code(student_client, make_contest(), problem.uuid).status_code == 403


def test_submit_returns_403_after_end(make_contest, student_client, student, problem, advance_time):
    contest = join_activity(make_contest(), student).activity
    advance_time(hours=2)
    assert post_code(student_client, contest, problem.uuid).status_code == 403


def test_submit_returns_400_for_problem_outside_contest(
    make_contest, make_problem, student_client, student
):
    contest = join_activity(make_contest(), student).activity
    assert post_code(student_client, contest, make_problem().display_id).status_code == 400


def test_submit_creates_contest_submission(judge, make_contest, student_client, student, problem):
    contest = join_activity(make_contest(), student).activity
    response = post_code(student_client, contest, problem.uuid)
    assert (response.status_code, response.json()["data"]["contest_id"]) == (
        201,
        contest.contest_id,
    )
    judge.run_pending_judgements()
    listed = student_client.get("/api/v1/submissions").json()["data"][0]
    assert (listed["contest_id"], listed["result"]["verdict"]) == (contest.contest_id, "AC")


def test_bundle_result_omits_hidden_cases_until_contest_ends(
    make_contest, make_bundle, student_client, student, advance_time
):
    bundle = make_bundle()
    contest = make_contest(bundle, scoring_rule="ioi")
    join_activity(contest, student)
    cases = [
        {"case_id": str(index), "status": "Accepted", "hidden": bool(index)} for index in range(2)
    ]
    submission = create_judged_submission(
        student, bundle, contest, "AC", public_details={"cases": cases}
    )

    def get_result():
        return student_client.get(f"/api/v1/submissions/{submission.uuid}").json()["data"]["result"]

    assert (get_result()["score"], get_result()["details"]["cases"]) == (10_000, cases[:1])
    advance_time(hours=2)
    process_all_deadlines()
    assert get_result()["details"]["cases"] == cases


def test_paper_allows_one_attempt_and_hides_score_until_contest_ends(
    make_contest, make_paper, student_client, client, student, paper, advance_time
):
    contest = make_contest(paper, scoring_rule="ioi")
    path = f"problems/{paper.uuid}/submit"
    body = {"answers": build_answers(paper, *CORRECT_ANSWERS), "contest_id": contest.contest_id}
    assert post_json(student_client, path, body).status_code == 403
    join_activity(contest, student)
    assert (
        post_json(student_client, f"problems/{make_paper().uuid}/submit", body).status_code == 400
    )
    assert post_json(student_client, path, {"answers": {}}).status_code == 403
    receipt = post_json(student_client, path, body).json()["data"]
    assert receipt.keys() == {"submission_id", "status", "contest_mode"}
    assert post_json(student_client, path, body).status_code == 400

    def get_visible_scores():
        list_url = f"/api/v1/problems/submissions?paper_id={paper.uuid}&contest_id={contest.uuid}"
        attempt = student_client.get(
            f"/api/v1/problems/submissions/{receipt['submission_id']}"
        ).json()["data"]
        assert (attempt["submission_type"], attempt["contest_id"]) == (
            "contest",
            contest.contest_id,
        )
        best_score = student_client.get(list_url).json()["data"]["best_score"]
        return (
            attempt["score"],
            best_score,
            get_scoreboard(client, contest)[0]["points"],
            SECRET_EXPLANATION in str(attempt),
        )

    assert get_visible_scores() == (None, None, 0, False)
    advance_time(hours=2)
    process_all_deadlines()
    assert get_visible_scores() == (10_000, 10_000, 10_000, True)
